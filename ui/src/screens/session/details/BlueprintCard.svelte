<script lang="ts">
  import { diagramOf } from "../../../lib/diagram";
  import type { Blueprint } from "../../../lib/types";
  import TurnText from "../turn/TurnText.svelte";
  import FlowDiagram from "./FlowDiagram.svelte";

  const { parts, flows }: Blueprint = $props();

  const diagram = $derived(diagramOf({ parts, flows }));
</script>

<dl data-testid="parts">
  {#each parts as { name, job }, index (index)}
    <dt class="prose"><strong>{name}</strong></dt>
    <dd class="prose"><TurnText text={job} /></dd>
  {/each}
</dl>
{#if diagram}
  <div class="cluster">
    <FlowDiagram {...diagram} />
    <ol>
      {#each flows as { from, to, what }, index (index)}
        <li data-testid="flow">
          <span class="hint">{parts[from]?.name} → {parts[to]?.name}</span>
          <p class="prose"><TurnText text={what} /></p>
        </li>
      {/each}
    </ol>
  </div>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    gap: 0.3rem 1rem;
  }
  .cluster {
    justify-content: center;
    gap: 1rem 1.75rem;
    margin-top: 1.1rem;
  }
  ol {
    flex: 1 1 15rem;
    padding-left: 1.6rem;
    list-style: decimal;
  }
  li + li {
    margin-top: 0.4rem;
  }
  li::marker {
    color: var(--accent);
    font: 600 0.8125rem var(--sans);
  }
</style>
