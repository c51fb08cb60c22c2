<script lang="ts">
  import { composer } from "../../lib/app";
</script>

{#if composer.questions.length > 0}
  <section class="stack" aria-labelledby="intake">
    <h2 id="intake" class="label">
      A little more <span class="hint">skip any; the more they know, the less they preach</span>
    </h2>
    {#each composer.questions as question (question)}
      <label class="stack">
        {question}
        <input
          type="text"
          data-testid="intake-answer"
          value={composer.draft.answers[question] ?? ""}
          oninput={(event) => (composer.draft.answers[question] = event.currentTarget.value)}
        />
      </label>
    {/each}
  </section>
{/if}

<style>
  label {
    gap: 0.25rem;
  }
  input {
    font-family: var(--serif);
  }
</style>
