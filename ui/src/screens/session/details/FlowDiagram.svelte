<script lang="ts">
  import { DISC, type Diagram } from "../../../lib/diagram";

  const { view, size, boxes, arrows }: Diagram = $props();

  const names = $derived(boxes.map(({ name }) => name).join(", "));
</script>

<svg
  role="img"
  aria-label="How data flows between {names}. Each arrow is in the numbered list."
  data-testid="diagram"
  viewBox="{view.x} {view.y} {view.width} {view.height}"
  width="{view.width / 16}em"
>
  {#each boxes as { name, y }, index (index)}
    <rect x={-size.width / 2} {y} width={size.width} height={size.height} rx="5" />
    <text y={y + size.height / 2} dy="0.36em">{name}</text>
  {/each}
  {#each arrows as { number, line, head, disc } (number)}
    <path class="line" d={line} />
    <path d={head} />
    <circle cx={disc.x} cy={disc.y} r={DISC} />
    <text class="number" x={disc.x} y={disc.y} dy="0.36em">{number}</text>
  {/each}
</svg>

<style>
  svg {
    flex: none;
    max-width: 100%;
    fill: var(--muted);
    font-size: 1rem;
  }
  rect {
    fill: var(--shelf);
    stroke: var(--edge);
  }
  .line {
    fill: none;
    stroke: var(--muted);
    stroke-width: 1.25;
  }
  circle {
    fill: var(--accent);
  }
  /* A px here is a unit of the view box, and so follows the text zoom. */
  text {
    fill: var(--ink);
    font: 500 12px var(--sans);
    text-anchor: middle;
  }
  .number {
    fill: var(--on-accent);
    font: 600 10px var(--sans);
  }
</style>
