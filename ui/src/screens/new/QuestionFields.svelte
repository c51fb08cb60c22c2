<script lang="ts">
  import CareAlert from "../../components/CareAlert.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { composer } from "../../lib/app";
  import { aboutOf } from "../../lib/draft";
  import { afterTyping } from "../../lib/keys";
  import { TALKS } from "../../lib/kinds";
  import SituationField from "./SituationField.svelte";

  /** With room, the examples are written out. */
  const { roomy = false }: { roomy?: boolean } = $props();

  const QUESTIONS = {
    "A job abroad": "My father is ill and I was offered a job abroad. Should I go?",
    "A friend’s betrayal":
      "My oldest friend lied to me and now wants to make up. Should I forgive her?",
    "Safe work, or my own":
      "My job pays well and bores me. Should I leave it to start my own workshop?",
  };
  const MOTIONS = {
    "Kind lies": "It is sometimes right to lie to a friend.",
    "Cars in town": "City centres should be closed to private cars.",
    Inheritance: "Nobody should inherit a fortune.",
  };

  const { intake } = composer;
  const kind = $derived(composer.draft.kind);
  const examples = $derived(Object.entries(kind === "motion" ? MOTIONS : QUESTIONS));

  // Once asked for, the field stays: it must not go from under the words that answer it.
  $effect(() => {
    if (composer.unanchored) composer.asksSituation = true;
  });

  // On a pause and not on blur: the form would shift under the very click that left the field.
  $effect(() =>
    afterTyping(composer.draft.question + aboutOf(composer.draft), () => void composer.consult()),
  );

  // An example never overwrites the user's own words.
  const untouched = $derived(
    ["", ...Object.values(QUESTIONS), ...Object.values(MOTIONS)].includes(
      composer.draft.question.trim(),
    ),
  );
</script>

<div class="stack">
  <textarea
    data-testid="question"
    rows={roomy ? 3 : 2}
    aria-label={kind === "motion" ? "The motion" : "Your question"}
    placeholder={roomy ? "Say what the choice is, and why it is hard." : TALKS[kind].ask}
    bind:value={composer.draft.question}></textarea>
  <CareAlert text={intake.value?.care} />
  {#if kind === "encounter" && composer.asksSituation}
    <SituationField />
  {:else}
    <div
      class={["examples cluster hint", { roomy, spent: !untouched }]}
      role="group"
      aria-labelledby="examples"
    >
      <span id="examples">{roomy ? "Or try one of these" : "Try"}</span>
      {#each examples as [topic, question] (topic)}
        <button
          type="button"
          data-testid="example"
          onclick={() => (composer.draft.question = question)}
        >
          {roomy ? question : topic}
        </button>
      {/each}
    </div>
  {/if}
  <ErrorNote message={intake.error} retry={() => composer.consult()} />
</div>

<style>
  textarea {
    font-size: 1.05rem;
  }
  .examples {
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
  .roomy {
    display: grid;
    margin-top: 0.5rem;
  }
  .roomy button {
    padding: 0.55rem 0.85rem;
    border-radius: var(--radius);
    font: 0.92rem/1.45 var(--serif);
  }
</style>
