<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { offerFocus } from "../../../lib/reveal";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Word } from "../../../lib/types";
  import Utterance from "./Utterance.svelte";

  const { session }: { session: Session } = $props();

  const telling = new Action();
  const text = $derived(session.unsent.trim());
  const last = $derived(session.transcript.at(-1)?.place);

  async function tell(word: Word) {
    const asking = session;
    await sessions.tell(asking, word);
    // What was typed for one question is no answer to the next.
    asking.unsent = "";
  }

  function answer() {
    if (text) void telling.run(() => tell({ word: "say", text }));
  }
</script>

<section class="dock" aria-label="A question for you">
  <div class="column stack">
    {#if last?.phase === "question"}<h2 class="eyebrow">{last.speaker} asks</h2>{/if}
    <p id="asked" class="prose" data-testid="waiting-for">{session.summary.waiting_for}</p>
    <ErrorNote message={telling.error} />
    <Utterance
      {session}
      data-testid="answer-text"
      aria-label="Your answer"
      aria-describedby="asked"
      placeholder={session.summary.kind === "encounter"
        ? "Your answer becomes part of your case"
        : "Your answer binds every agent"}
      onsend={answer}
      {@attach offerFocus}
    />
    <div class="cluster">
      <Button look="primary" testid="answer" aria-disabled={!text || telling.busy} onclick={answer}>
        Answer
      </Button>
      <Button action={telling} work={() => tell({ word: "continue" })} testid="skip">Skip</Button>
      <Button action={telling} work={() => tell({ word: "close" })} testid="skip-all">
        Skip all remaining questions
      </Button>
    </div>
  </div>
</section>

<style>
  .stack {
    gap: 0.4rem;
  }
  p {
    max-height: 25vh;
    overflow-y: auto;
  }
</style>
