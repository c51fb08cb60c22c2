<script lang="ts">
  import Field from "../../components/Field.svelte";
  import { composer, formats } from "../../lib/app";
  import { emptyDraft, ROUNDS, takesPassage } from "../../lib/draft";
  import FolderField from "./FolderField.svelte";
  import FormatField from "./FormatField.svelte";
  import PassageField from "./PassageField.svelte";

  const FOLDED = ["format", "passage", "rounds", "lang", "remember", "out"] as const;

  // A changed setting is not hidden from a user who comes back to the draft.
  const usual = emptyDraft();
  let open = $state(FOLDED.some((name) => composer.draft[name] !== usual[name]));
</script>

<details bind:open>
  <summary data-testid="more-options">More options</summary>
  <div class="stack">
    <FormatField />
    {#if takesPassage(composer.draft, formats.value ?? [])}<PassageField />{/if}
    <Field label="Rounds" hint="From {ROUNDS.min} to {ROUNDS.max}.">
      {#snippet control(field)}
        <input
          {...field}
          data-testid="rounds"
          type="number"
          min={ROUNDS.min}
          max={ROUNDS.max}
          bind:value={composer.draft.rounds}
        />
      {/snippet}
    </Field>
    <Field label="Language" hint="A name or a code. Small models are at their best in English.">
      {#snippet control(field)}
        <input
          {...field}
          data-testid="lang"
          type="text"
          placeholder="English"
          bind:value={composer.draft.lang}
        />
      {/snippet}
    </Field>
    <Field
      label="Remember"
      hint="The thinkers consult their notes on you, and keep new ones. You can read and erase these under “Personas”."
    >
      {#snippet control(field)}
        <input
          {...field}
          data-testid="remember"
          type="checkbox"
          bind:checked={composer.draft.remember}
        />
      {/snippet}
    </Field>
    <FolderField bind:out={composer.draft.out} />
  </div>
</details>

<style>
  div {
    gap: 0.9rem;
    margin-top: 0.8rem;
  }
  [type="number"] {
    width: 5rem;
  }
  [type="text"] {
    width: 12rem;
  }
  [type="checkbox"] {
    margin-top: 0.6rem;
  }
</style>
