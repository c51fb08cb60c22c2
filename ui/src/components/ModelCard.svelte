<script lang="ts">
  import type { Snippet } from "svelte";
  import { formatBytes, formatEstimate, formatMemory, formatSpeed } from "../lib/format";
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
      !model.installed && `${formatBytes(model.download_bytes)} download`,
      model.origin === "found" && `Found in ${model.place}`,
      model.license,
    ].filter(Boolean),
  );
</script>

<li class="stack" data-testid="model-card" data-model={model.name}>
  <div class="row">
    <div class="words">
      <p class="cluster">
        <span class="label">{model.title}</span>
        {#if model.default && model.installed}<span class="badge">Default</span>{/if}
        {#if model.recommended}<span class="badge accent">Recommended here</span>{/if}
      </p>
      {#if model.description}<p class="description">{model.description}</p>{/if}
      {#if model.problem}<p class="problem">It cannot be used: {model.problem}</p>{/if}
      {#if fit}
        <p class="hint" data-testid="model-fit">
          {#if fit.fits}
            <span class="fits">Fits in memory</span>
          {:else}
            <span class="problem">
              Too large: it needs {formatMemory(fit.needed_bytes)}, and {formatMemory(
                fit.available_bytes,
              )} is free
            </span>
          {/if}
          {#if fit.fits && seconds !== null}· {formatEstimate(seconds)} a debate{/if}
          {#if fit.fits && speed !== null}· {formatSpeed(speed, model.measured)}{/if}
        </p>
      {/if}
      {#if facts.length > 0}<p class="hint">{facts.join(" · ")}</p>{/if}
    </div>
    <div class="cluster actions">{@render actions()}</div>
  </div>
  {@render children?.()}
</li>

<style>
  .row {
    display: flex;
    flex-wrap: wrap;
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
    margin-bottom: 0.2rem;
  }
  .actions {
    gap: 0.25rem;
  }
  .fits {
    color: var(--good);
  }
  .problem {
    color: var(--bad);
  }
</style>
