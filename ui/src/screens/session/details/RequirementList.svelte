<script lang="ts">
  import { weightOf } from "../../../lib/format";
  import type { Requirement } from "../../../lib/types";

  const { items }: { items: Requirement[] } = $props();
</script>

<ol data-testid="requirements">
  {#each items as item, index (index)}
    {const weight = $derived(weightOf(item))}
    <li data-testid="requirement">
      <span class="hint">R{item.number}</span>
      <span class="prose">{item.text}</span>
      <span class={["eyebrow", { accent: weight === "major" }]}>{weight}</span>
    </li>
  {/each}
</ol>

<style>
  li {
    display: grid;
    grid-template-columns: 1.75rem minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0.75rem;
    padding-block: 0.2rem;
  }
  .hint {
    text-align: end;
  }
</style>
