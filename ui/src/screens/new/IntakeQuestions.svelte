<script lang="ts">
  import Fold from "../../components/Fold.svelte";
  import { composer } from "../../lib/app";
  import SituationField from "./SituationField.svelte";

  const encounter = $derived(composer.draft.kind === "encounter");
  // What has been written is not hidden from a user who comes back to the draft.
  let open = $state(
    (composer.draft.about !== "" && !composer.asksSituation) ||
      Object.keys(composer.draft.answers).length > 0,
  );
</script>

<Fold
  title="Tell them more"
  hint="the more they know, the less they preach"
  testid="tell-more"
  bind:open
>
  {#if !(encounter && composer.asksSituation)}<SituationField />{/if}
  {#each encounter ? composer.questions : [] as question (question)}
    <label class="stack tight">
      {question}
      <input
        type="text"
        data-testid="intake-answer"
        value={composer.draft.answers[question] ?? ""}
        oninput={(event) => (composer.draft.answers[question] = event.currentTarget.value)}
      />
    </label>
  {/each}
</Fold>

<style>
  input {
    font-family: var(--serif);
  }
</style>
