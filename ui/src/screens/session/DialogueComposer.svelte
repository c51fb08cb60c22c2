<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { sessions } from "../../lib/app";
  import { sends } from "../../lib/keys";
  import { Action } from "../../lib/state/action.svelte";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Word } from "../../lib/types";

  const { session }: { session: Session } = $props();

  const telling = new Action();
  let field: HTMLElement;
  const { role, format, seats, waiting_for } = $derived(session.summary);
  const asks = $derived(role === "questioner");
  const blank = $derived(session.unsent.trim() === "");
  const prompt = $derived.by(() => {
    if (session.wordPending) return "They will hear you before the next turn.";
    if (session.status === "waiting") return waiting_for;
    return session.status === "running" ? "You can speak at any time." : null;
  });

  const tell = (word: Word) => telling.run(() => sessions.tell(session, word));

  async function send(type: "say" | "redirect") {
    field.focus();
    if (blank) return;
    const typed = session.unsent;
    await telling.run(async () => {
      await sessions.tell(session, { type, text: typed.trim() });
      // Only what was sent goes: the user may have typed on.
      if (session.unsent.startsWith(typed)) session.unsent = session.unsent.slice(typed.length);
    });
  }

  function onkeydown(event: KeyboardEvent) {
    if (!sends(event)) return;
    event.preventDefault();
    void send("say");
  }
</script>

<section class="dock" aria-label="Your part in the dialogue">
  <div class="column stack">
    <p
      class={["hint", { due: session.status === "waiting" }]}
      role="status"
      data-testid="waiting-for"
    >
      {prompt}
    </p>
    <ErrorNote message={telling.error} />
    <textarea
      data-testid="composer"
      rows="2"
      aria-label={asks ? "Your question" : "Your words"}
      placeholder={asks
        ? "Ask a question, or name a new subject"
        : "Say something, or name a new subject"}
      bind:this={field}
      bind:value={session.unsent}
      {onkeydown}></textarea>
    <div class="cluster">
      <button
        type="button"
        class="button primary"
        data-testid="say"
        aria-disabled={blank}
        onclick={() => send("say")}
      >
        {asks ? "Ask" : "Say"}
      </button>
      <button
        type="button"
        class="button"
        data-testid="redirect"
        title="Make what you typed the new subject"
        aria-disabled={blank}
        onclick={() => send("redirect")}
      >
        Redirect
      </button>
      <button
        type="button"
        class="button"
        data-testid="continue"
        onclick={() => tell({ type: "continue" })}
      >
        Continue
      </button>
      <button
        type="button"
        class="button apart"
        data-testid="extend"
        onclick={() => tell({ type: "extend" })}
      >
        Add a round
      </button>
      <button
        type="button"
        class="button"
        data-testid="close-session"
        onclick={() => tell({ type: "close" })}
      >
        Close the dialogue
      </button>
    </div>
    {#if format === "dialogue" && seats.length > 1}
      <div class="cluster hint" role="group" aria-labelledby="call-on">
        <span id="call-on">Who speaks next:</span>
        {#each seats as { id, name }, place (id)}
          <button
            type="button"
            class="link"
            data-testid="call-{id}"
            data-tone={place}
            onclick={() => tell({ type: "call", seat: id })}
          >
            {name}
          </button>
        {/each}
      </div>
    {/if}
  </div>
</section>

<style>
  .stack {
    gap: 0.45rem;
  }
  /* The line keeps its room, so that the buttons do not move under the pointer. */
  p {
    min-height: 1.5em;
  }
  .due {
    color: var(--accent);
    font-weight: 500;
  }
  textarea {
    padding-block: 0.4rem;
    resize: none;
  }
  .apart {
    margin-left: auto;
  }
  .link {
    color: var(--tone);
  }
</style>
