<script lang="ts">
  import { composer } from "../../lib/app";

  const EXAMPLES = [
    {
      topic: "A job abroad",
      question: "My father is ill and I was offered a job abroad. Should I go?",
    },
    {
      topic: "A friend’s betrayal",
      question: "My oldest friend lied to me and now wants to make up. Should I forgive her?",
    },
    {
      topic: "Safe work, or my own",
      question: "My job pays well and bores me. Should I leave it to start my own workshop?",
    },
  ];

  // An example never overwrites the user's own words.
  const untouched = $derived(
    composer.draft.question.trim() === "" ||
      EXAMPLES.some(({ question }) => question === composer.draft.question),
  );
</script>

<div class="stack">
  <label class="label" for="question">Your question</label>
  <textarea
    id="question"
    data-testid="question"
    rows="2"
    placeholder="What are you trying to decide?"
    bind:value={composer.draft.question}></textarea>
  <div class={["examples hint", { spent: !untouched }]} role="group" aria-labelledby="examples">
    <span id="examples">Try an example:</span>
    {#each EXAMPLES as { topic, question } (topic)}
      <button type="button" onclick={() => (composer.draft.question = question)}>{topic}</button>
    {/each}
  </div>
</div>

<div class="stack">
  <label class="label" for="about">Your situation <span class="hint">optional</span></label>
  <textarea
    id="about"
    data-testid="about"
    rows="2"
    placeholder="Who is involved, what is at stake, what you have tried"
    bind:value={composer.draft.about}></textarea>
</div>

<style>
  .examples {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem;
  }
  /* It keeps its room, so that the form does not jump at the first keystroke. */
  .spent {
    visibility: hidden;
  }
  button {
    padding: 0.15rem 0.7rem;
    border-radius: 1rem;
    background: var(--shelf);
    color: var(--ink);
  }
  button:hover {
    background: var(--wash);
  }
  label span {
    margin-left: 0.3rem;
  }
</style>
