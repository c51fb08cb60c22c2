<script lang="ts">
  import type { Requirement } from "../../../lib/types";

  const { items }: { items: Requirement[] } = $props();
</script>

<ol data-testid="requirements">
  {#each items as { number, text, major }, index (index)}
    <li data-testid="requirement">
      <span class="hint">R{number}</span>
      <span class="prose">{text}</span>
      <span class={["eyebrow", { accent: major }]}>{major ? "Major" : "Minor"}</span>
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
