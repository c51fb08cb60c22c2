<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { offerFocus } from "../../../lib/reveal";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const telling = new Action();
  const offered = $derived(session.summary.waiting_draft ?? "");
  const text = $derived(session.draft.trim());
  const changed = $derived(text !== offered.trim());
  const emptied = $derived(changed && text === "");

  async function send() {
    if (emptied) return;
    await sessions.tell(session, changed ? { word: "say", text } : { word: "continue" });
  }

  function fromTheTop(field: HTMLTextAreaElement) {
    field.setSelectionRange(0, 0);
    offerFocus(field);
  }
</script>

<section class="dock" aria-label="A draft for you to correct">
  <div class="column stack">
    <label for="draft" class="prose" data-testid="waiting-for">{session.summary.waiting_for}</label>
    <ErrorNote message={telling.error} />
    <textarea id="draft" data-testid="draft-text" bind:value={session.draft} {@attach fromTheTop}
    ></textarea>
    <div class="cluster">
      <Button
        look="primary"
        testid="accept-draft"
        aria-disabled={emptied || telling.busy}
        onclick={() => telling.run(send)}
      >
        {changed ? "Go on with my corrections" : "Accept it as it is"}
      </Button>
      <Button
        testid="reset-draft"
        aria-disabled={!changed}
        onclick={() => (session.draft = offered)}
      >
        Undo my corrections
      </Button>
    </div>
  </div>
</section>

<style>
  textarea {
    height: 32vh;
    font-size: 0.925rem;
    resize: none;
  }
</style>
