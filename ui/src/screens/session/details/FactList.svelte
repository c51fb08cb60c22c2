<script lang="ts">
  import type { Fact } from "../../../lib/types";

  const { items }: { items: Fact[] } = $props();
</script>

<ol>
  {#each items as { number, text, place }, index (index)}
    <li data-testid="fact">
      <span class="number hint">F{number}</span>
      <p><span class="prose">“{text}”</span> <span class="hint">{place}</span></p>
    </li>
  {/each}
</ol>
{#if items.length === 0}<p class="hint">None.</p>{/if}

<style>
  li {
    display: grid;
    grid-template-columns: 1.75rem minmax(0, 1fr);
    align-items: baseline;
    gap: 0.75rem;
    padding-block: 0.2rem;
  }
  .number {
    text-align: end;
  }
  .prose {
    margin-right: 0.3rem;
  }
</style>
