<script lang="ts">
  import CareNote from "../../components/CareNote.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { composer } from "../../lib/app";
  import { aboutOf } from "../../lib/draft";

  const TYPING_PAUSE_MS = 300;
  const PLACEHOLDERS = {
    encounter: "What are you trying to decide?",
    dialogue: "What would you like to talk about?",
    motion: "A proposition, such as: It is sometimes right to lie to a friend.",
  };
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

  const { intake } = composer;
  const kind = $derived(composer.draft.kind);
  const care = $derived(intake.value?.care);
  const unanchored = $derived(kind === "encounter" && intake.value?.anchored === false);

  // On a pause and not on blur: the form would shift under the very click that left the field.
  $effect(() => {
    const blank = composer.draft.question + aboutOf(composer.draft) === "";
    const timer = setTimeout(() => void intake.load(), blank ? 0 : TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  // An example never overwrites the user's own words.
  const untouched = $derived(
    composer.draft.question.trim() === "" ||
      EXAMPLES.some(({ question }) => question === composer.draft.question),
  );
</script>

<div class="stack">
  <label class="label" for="question">
    {kind === "motion" ? "The motion" : "Your question"}
    {#if kind === "dialogue"}<span class="hint">optional</span>{/if}
  </label>
  <textarea
    id="question"
    data-testid="question"
    rows="2"
    placeholder={PLACEHOLDERS[kind]}
    bind:value={composer.draft.question}></textarea>
  {#if care}
    <div role="alert" data-testid="care"><CareNote text={care} /></div>
  {/if}
  {#if kind !== "motion"}
    <div class={["examples hint", { spent: !untouched }]} role="group" aria-labelledby="examples">
      <span id="examples">Try an example:</span>
      {#each EXAMPLES as { topic, question } (topic)}
        <button type="button" onclick={() => (composer.draft.question = question)}>{topic}</button>
      {/each}
    </div>
  {/if}
  <ErrorNote message={intake.error} retry={() => intake.load()} />
</div>

{#if kind !== "motion"}
  <div class="stack">
    <label class="label" for="about">
      Your situation <span class="hint">{unanchored ? "needed" : "optional"}</span>
    </label>
    <textarea
      id="about"
      data-testid="about"
      rows="2"
      placeholder="Who is involved, what is at stake, what you have tried"
      aria-describedby={unanchored ? "unanchored" : undefined}
      bind:value={composer.draft.about}></textarea>
    {#if unanchored}
      <p id="unanchored" role="status" data-testid="unanchored">
        What in your own life makes you ask? An encounter needs a sentence or two on that. To hear
        the question argued in general, choose a motion.
      </p>
    {/if}
  </div>
{/if}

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
  #unanchored {
    color: var(--accent);
  }
</style>
