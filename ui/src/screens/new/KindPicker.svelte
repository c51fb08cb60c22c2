<script lang="ts">
  import { composer } from "../../lib/app";

  const KINDS = [
    { kind: "encounter", name: "Encounter" },
    { kind: "dialogue", name: "Live dialogue" },
    { kind: "motion", name: "Motion" },
    { kind: "debate", name: "Settle a design" },
    { kind: "review", name: "Get a review" },
  ] as const;
</script>

<div class="tabs" role="group" aria-label="Kind of session">
  {#each KINDS as { kind, name } (kind)}
    <button
      type="button"
      data-testid="kind-{kind}"
      aria-pressed={composer.kind === kind}
      onclick={() => (composer.kind = kind)}
    >
      {name}
    </button>
  {/each}
</div>

<style>
  div {
    border-bottom: 1px solid var(--rule);
  }
</style>
