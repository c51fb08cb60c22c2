<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { models, sessions } from "../../lib/app";
  import { describeCheck } from "../../lib/format";
  import type { ModelView } from "../../lib/types";

  const { model }: { model: ModelView } = $props();

  const check = $derived(models.checks.get(model.name));
  const blocked = $derived(check?.state === "active" || sessions.running !== null);
</script>

<div>
  <button
    type="button"
    class="button"
    data-testid="check-model-{model.name}"
    aria-label="Check as a judge: {model.title}"
    aria-disabled={blocked}
    onclick={() => blocked || models.check(model.name)}
  >
    Check as a judge
  </button>
  <p class="hint" role="status">
    {#if check?.state === "done"}
      <span data-testid="model-check-{model.name}" data-passed={check.result.passed}>
        {describeCheck(check.result)}
      </span>
    {:else if check?.state === "active"}
      Checking. This can take a minute…
    {:else if sessions.running}
      It can be checked once the running session has stopped.
    {:else}
      Asks it about pairs of designs for which the answers are known.
    {/if}
  </p>
</div>
{#if check?.state === "failed"}<ErrorNote message={check.error} />{/if}

<style>
  div {
    display: flex;
    align-items: center;
    gap: 0.85rem;
    padding-top: 0.7rem;
    border-top: 1px solid var(--rule);
  }
  [data-passed="true"] {
    color: var(--good);
  }
  [data-passed="false"] {
    color: var(--accent);
  }
</style>
