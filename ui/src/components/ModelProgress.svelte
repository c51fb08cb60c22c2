<script lang="ts">
  import { describeTransfer, STAGE_NAMES } from "../lib/format";
  import type { Progress } from "../lib/state/models.svelte";

  interface Props {
    name: string;
    progress: Progress | undefined;
    paused?: boolean;
  }
  const { name, progress, paused = false }: Props = $props();

  const helper = $derived(progress?.comes_with ? "A helper model that comes with it. " : "");
  const stage = $derived(helper + (progress ? STAGE_NAMES[progress.stage] : "Starting"));
</script>

<div class="stack">
  <!-- Always given a value: without one the bar would animate for as long as a stall lasts. -->
  <progress
    data-testid="model-progress"
    aria-label="Progress of {name}"
    value={progress?.total ? progress.done / progress.total : 0}
  ></progress>
  <p class="hint">
    <span role="status">{paused ? "Paused. It will go on from here." : `${stage}…`}</span>
    {#if progress?.total}<span data-testid="transfer">
        {describeTransfer(progress, paused)}
      </span>{/if}
  </p>
</div>

<style>
  div {
    gap: 0.35rem;
  }
  p {
    display: flex;
    justify-content: space-between;
    flex-wrap: wrap;
    gap: 0 1rem;
    font-variant-numeric: tabular-nums;
  }
</style>
