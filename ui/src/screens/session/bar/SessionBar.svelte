<script lang="ts">
  import ClipboardCopy from "@lucide/svelte/icons/clipboard-copy";
  import Download from "@lucide/svelte/icons/download";
  import FilePen from "@lucide/svelte/icons/file-pen";
  import ListChecks from "@lucide/svelte/icons/list-checks";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Quote from "@lucide/svelte/icons/quote";
  import Trash from "@lucide/svelte/icons/trash";
  import Button from "../../../components/Button.svelte";
  import DeleteSession from "../../../components/DeleteSession.svelte";
  import RenameSession from "../../../components/RenameSession.svelte";
  import StatusLabel from "../../../components/StatusLabel.svelte";
  import TextDialog from "../../../components/TextDialog.svelte";
  import { commands, composer, navigation, sessions } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { latest } from "../../../lib/outline";
  import type { Session } from "../../../lib/state/session.svelte";
  import FactList from "../details/FactList.svelte";
  import RequirementList from "../details/RequirementList.svelte";
  import Menu, { type Item } from "../Menu.svelte";
  import ExportDialog from "./ExportDialog.svelte";
  import RunButtons from "./RunButtons.svelte";

  const { session }: { session: Session } = $props();

  let open = $state<"export" | "rename" | "requirements" | "facts" | "delete" | null>(null);
  const requirements = $derived(latest(session.transcript, "requirements"));
  const facts = $derived(latest(session.transcript, "facts")?.items ?? []);
  const onclose = () => (open = null);

  function copyResult() {
    if (session.concluded) void session.reading.copy("The result", backend.resultText(session.id));
    else session.reading.message = "There is no result to copy yet.";
  }

  function reviewAgain() {
    composer.reviewAgain(session);
    navigation.go({ screen: "new" });
  }

  function items(): Item[] {
    const opening = (what: typeof open) => ({ testid: `${what}`, act: () => (open = what) });
    return [
      session.concluded && {
        name: "Copy the result",
        icon: ClipboardCopy,
        testid: "copy-result",
        act: copyResult,
      },
      requirements && { name: "Requirements", icon: ListChecks, ...opening("requirements") },
      facts.length > 0 && { name: "Facts", icon: Quote, ...opening("facts") },
      { name: "Rename…", icon: Pencil, ...opening("rename") },
      { name: "Delete…", icon: Trash, ...opening("delete") },
    ].filter((item) => !!item);
  }

  async function remove(withBranches: boolean) {
    await sessions.discard(session, withBranches);
    navigation.go({ screen: "new" });
  }

  /** The user has already said that it is to go, but not what becomes of its branches. */
  async function throwAway() {
    if ((await backend.branches(session.id)).length > 0) open = "delete";
    else await remove(false);
  }

  $effect(() => commands.on("export", () => (open = "export")));
  $effect(() => commands.on("copy-result", copyResult));
</script>

<header class="beside">
  <p class="title truncate" data-testid="session-title">{session.summary.title}</p>
  <p role="status" data-testid="status" data-status={session.queued ? "queued" : session.status}>
    {#if session.queued}
      <span class="hint">Queued</span>
    {:else}
      <StatusLabel status={session.status} />
    {/if}
  </p>
  <RunButtons {session} ondiscard={throwAway} />
  {#if session.summary.kind === "review" && session.status === "complete" && session.loaded}
    <Button look="quiet" testid="review-again" onclick={reviewAgain}>
      <FilePen /> Review a new draft
    </Button>
  {/if}
  <Button look="quiet" testid="export" onclick={() => (open = "export")}>
    <Download /> Export
  </Button>
  <Menu label="More for this session" testid="session-menu" {items} />
</header>

{#if open === "export"}
  <ExportDialog {session} {onclose} />
{:else if open === "rename"}
  <RenameSession session={session.summary} {onclose} />
{:else if open === "requirements"}
  <TextDialog
    title="Requirements"
    name="requirement-list"
    note="Every proposal has to say how it meets each."
    {onclose}
  >
    <RequirementList items={requirements?.items ?? []} />
  </TextDialog>
{:else if open === "facts"}
  <TextDialog title="Facts" name="fact-list" note="Every design is held against these." {onclose}>
    <FactList items={facts} />
  </TextDialog>
{:else if open === "delete"}
  <DeleteSession session={session.summary} work={remove} {onclose} />
{/if}

<style>
  header {
    flex: none;
    gap: 0.2rem;
    padding: 0.6rem 0.75rem 0 1.25rem;
    font-size: 0.8125rem;
  }
  .title {
    flex: 1;
    color: var(--muted);
    font: 0.875rem/1.5 var(--serif);
  }
  [role="status"] {
    flex: none;
    margin-inline: 0.75rem 0.6rem;
  }
</style>
