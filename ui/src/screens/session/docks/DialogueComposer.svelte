<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Word } from "../../../lib/types";
  import Activity from "./Activity.svelte";
  import CloseButton from "./CloseButton.svelte";
  import Utterance from "./Utterance.svelte";

  const { session }: { session: Session } = $props();

  const telling = new Action();
  let dock: HTMLElement;
  const { role, format, seats, waiting_for } = $derived(session.summary);
  const asks = $derived(role === "questioner");
  const blank = $derived(session.unsent.trim() === "");
  const prompt = $derived.by(() => {
    const said = session.steering.filter((word) => "text" in word).at(-1);
    if (said) return `They will hear you before the next turn: “${said.text}”`;
    return session.status === "waiting" ? waiting_for : null;
  });

  const tell = (word: Word) => telling.run(() => sessions.tell(session, word));

  async function send(word: "say" | "redirect") {
    dock.querySelector("textarea")?.focus();
    await telling.run(async () => {
      const sent = await session.send((text) => sessions.tell(session, { word, text }));
      session.reading.following ||= sent;
    });
  }
</script>

<section class="dock" aria-label="Your part in the dialogue" bind:this={dock}>
  <div class="column stack">
    <div class="state">
      <p class="due accent two-lines" role="status" data-testid="waiting-for">{prompt}</p>
      {#if !prompt}<Activity {session} />{/if}
    </div>
    <ErrorNote message={telling.error} />
    <Utterance
      {session}
      data-testid="composer"
      aria-label={asks ? "Your question" : "Your words"}
      placeholder={asks
        ? "Ask a question, or name a new subject"
        : "Say something, or name a new subject"}
      onsend={() => send("say")}
    />
    <div class="cluster">
      <Button look="primary" testid="say" aria-disabled={blank} onclick={() => send("say")}>
        {asks ? "Ask" : "Say"}
      </Button>
      <Button
        testid="redirect"
        title="Make what you typed the new subject"
        aria-disabled={blank}
        onclick={() => send("redirect")}
      >
        Redirect
      </Button>
      <Button testid="continue" onclick={() => tell({ word: "continue" })}>Continue</Button>
      {#if session.extendable}
        <Button look="quiet" class="apart" testid="extend" onclick={() => tell({ word: "extend" })}>
          Add a round
        </Button>
      {/if}
      <CloseButton
        what="dialogue"
        apart={!session.extendable}
        work={() => sessions.tell(session, { word: "close" })}
      >
        Close the dialogue
      </CloseButton>
    </div>
    {#if format === "dialogue" && seats.length > 1}
      <div class="cluster hint" role="group" aria-labelledby="call-on">
        <span id="call-on">Who speaks next:</span>
        {#each seats as { id, name }, place (id)}
          <Button
            look="link"
            class="toned"
            testid="call-{id}"
            data-tone={place}
            onclick={() => tell({ word: "call", seat: id })}
          >
            {name}
          </Button>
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
  .state {
    display: flex;
    align-items: center;
    min-height: 1.5em;
  }
  .due {
    font-weight: 500;
  }
</style>
