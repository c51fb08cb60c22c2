<script lang="ts">
  import LibraryBig from "@lucide/svelte/icons/library-big";
  import Search from "@lucide/svelte/icons/search";
  import { tick } from "svelte";
  import Button from "../../components/Button.svelte";
  import DeleteSession from "../../components/DeleteSession.svelte";
  import Empty from "../../components/Empty.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import RenameSession from "../../components/RenameSession.svelte";
  import SearchBox from "../../components/SearchBox.svelte";
  import { commands, library, navigation, sessions } from "../../lib/app";
  import { counted, STATUS_NAMES } from "../../lib/format";
  import { KINDS } from "../../lib/kinds";
  import { afterTyping } from "../../lib/keys";
  import { Action } from "../../lib/state/action.svelte";
  import type { SessionSummary } from "../../lib/types";
  import FoundItem from "./FoundItem.svelte";

  const { page } = library;
  const extending = new Action();
  let renaming = $state.raw<SessionSummary | null>(null);
  let deleting = $state.raw<SessionSummary | null>(null);
  let field: HTMLInputElement | undefined;

  $effect(() => afterTyping(library.query.words ?? "", () => void page.load()));
  $effect(() => commands.on("library", () => field?.select()));

  function takeFocus(input: HTMLInputElement) {
    field = input;
    // After the page's title has had it.
    void tick().then(() => input.focus());
  }

  async function remove(session: SessionSummary, withBranches: boolean) {
    await sessions.discard(sessions.know(session), withBranches);
    await page.load();
  }
</script>

<Page title="Library">
  <div class="cluster" role="search">
    <SearchBox
      label="Search every turn"
      data-testid="library-search"
      bind:value={library.words}
      {@attach takeFocus}
    />
    <select data-testid="library-kind" aria-label="Kind" bind:value={library.kind}>
      <option value="">Any kind</option>
      {#each Object.entries(KINDS) as [kind, { name }] (kind)}
        <option value={kind}>{name}</option>
      {/each}
    </select>
    <select data-testid="library-status" aria-label="Status" bind:value={library.status}>
      <option value="">Any status</option>
      {#each Object.entries(STATUS_NAMES) as [status, name] (status)}
        <option value={status}>{name}</option>
      {/each}
    </select>
  </div>
  <ErrorNote message={page.error} retry={() => page.load()} />
  {#if page.value}
    {const { found, more } = $derived(page.value)}
    <p class="visually-hidden" role="status">
      {more ? "More than " : ""}{counted(found.length, "session")}
    </p>
    {#if found.length > 0}
      <ul class="rows" aria-label="Sessions">
        {#each found as { session, snippets } (session.id)}
          <FoundItem
            {session}
            {snippets}
            onrename={() => (renaming = session)}
            ondelete={() => (deleting = session)}
          />
        {/each}
      </ul>
    {:else if library.narrowed}
      <Empty
        icon={Search}
        title="Nothing matches"
        next="Try fewer words, or another kind or status."
      >
        <Button testid="library-clear" onclick={() => library.clear()}>Show every session</Button>
      </Empty>
    {:else}
      <Empty
        icon={LibraryBig}
        title="No sessions yet"
        next="Every session is kept here, on this computer, and you can search all that was said."
      >
        <Button look="primary" onclick={() => navigation.go({ screen: "new" })}>
          Begin a session
        </Button>
      </Empty>
    {/if}
    {#if more}
      <Button action={extending} work={() => library.more()} testid="library-more">
        Show more
      </Button>
    {/if}
  {:else if !page.error}
    <p class="hint">Opening the library…</p>
  {/if}
</Page>
{#if renaming}
  <RenameSession
    session={renaming}
    onrenamed={() => page.load()}
    onclose={() => (renaming = null)}
  />
{/if}
{#if deleting}
  {const session = $derived(deleting)}
  <DeleteSession
    {session}
    work={(withBranches: boolean) => remove(session, withBranches)}
    onclose={() => {
      deleting = null;
      // The button that had the focus may have gone with its session.
      if (document.activeElement === document.body) field?.focus({ preventScroll: true });
    }}
  />
{/if}
