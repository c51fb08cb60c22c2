<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import type { Snippet } from "svelte";
  import {
    capitalized,
    formatBytes,
    formatEstimate,
    formatMemory,
    formatSpeed,
  } from "../lib/format";
  import type { ModelView } from "../lib/types";

  interface Props {
    model: ModelView;
    /** Stands beside the words. */
    actions: Snippet;
    /** Stands under them. */
    children?: Snippet;
  }
  const { model, actions, children }: Props = $props();

  const { fit, tokens_per_second: speed, encounter_seconds: seconds } = $derived(model);
  const facts = $derived(
    [
      fit?.fits && seconds !== null && `${capitalized(formatEstimate(seconds))} a debate`,
      fit?.fits && speed !== null && formatSpeed(speed, model.measured),
      !model.installed && `${formatBytes(model.download_bytes)}`,
      model.origin === "found" && `Found in ${model.place}`,
      model.license,
    ].filter(Boolean),
  );
</script>

<li class="stack" data-testid="model-card" data-model={model.name}>
  <div class="row cluster">
    <div class="words">
      <p class="cluster">
        <span class="label">{model.title}</span>
        {#if model.default && model.installed}<span class="badge">Default</span>{/if}
        {#if model.recommended}<span class="badge accent">Recommended here</span>{/if}
      </p>
      {#if model.description}<p class="description">{model.description}</p>{/if}
      {#if model.problem}<p class="bad">It cannot be used: {model.problem}</p>{/if}
    </div>
    <div class="cluster actions">{@render actions()}</div>
  </div>
  <p class="hint facts">
    {#if fit?.fits}
      <span class="fits good" data-testid="model-fit"><Check /> Fits in memory</span>
    {:else if fit}
      <span class="bad" data-testid="model-fit">
        Too large: it needs {formatMemory(fit.needed_bytes)}, and {formatMemory(
          fit.available_bytes,
        )} is free
      </span>
    {/if}
    {#each facts as fact (fact)}<span>{fact}</span>{/each}
  </p>
  {@render children?.()}
</li>

<style>
  .row {
    align-items: start;
    gap: 0.5rem 1.25rem;
  }
  .words {
    flex: 1 1 16rem;
    min-width: 0;
  }
  .words > .cluster {
    margin-bottom: 0.2rem;
  }
  .label {
    font-size: 1rem;
  }
  .description {
    font-size: 0.8125rem;
  }
  .facts {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    margin-top: -0.3rem;
    font-size: 0.76rem;
  }
  .actions {
    gap: 0.25rem;
  }
  .fits {
    display: inline-flex;
    align-items: center;
    gap: 0.25em;
  }
</style>
