<script lang="ts">
  import { composer } from "../../lib/app";

  const KINDS = [
    { kind: "encounter", name: "Encounter" },
    { kind: "dialogue", name: "Live dialogue" },
    { kind: "motion", name: "Motion" },
  ] as const;
</script>

<div role="group" aria-label="Kind of session">
  {#each KINDS as { kind, name } (kind)}
    <button
      type="button"
      data-testid="kind-{kind}"
      aria-pressed={composer.draft.kind === kind}
      onclick={() => (composer.draft.kind = kind)}
    >
      {name}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    gap: 1.5rem;
    border-bottom: 1px solid var(--rule);
  }
  button {
    margin-bottom: -1px;
    padding-bottom: 0.4rem;
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 500;
  }
  button:hover {
    color: var(--ink);
  }
  button[aria-pressed="true"] {
    border-color: var(--accent);
    color: var(--ink);
  }
</style>
