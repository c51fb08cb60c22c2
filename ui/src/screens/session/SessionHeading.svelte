<script lang="ts">
  import ScreenTitle from "../../components/ScreenTitle.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { counted, formatDate, modelLabel } from "../../lib/format";
  import type { SessionSummary } from "../../lib/types";

  const { summary }: { summary: SessionSummary } = $props();

  const LONGEST_HEADLINE = 160;
  const rounds = $derived(counted(summary.rounds, "round"));
  const headline = $derived(summary.question || summary.title);
</script>

<header class="stack">
  <p class="eyebrow" data-testid="session-format">
    {summary.format} · {rounds} · {formatDate(summary.created_at)}
  </p>
  <ScreenTitle>
    <span class={{ long: headline.length > LONGEST_HEADLINE }}>{headline}</span>
  </ScreenTitle>
  {#if summary.about}<p class="about">{summary.about}</p>{/if}
  {#if summary.passage}<blockquote>{summary.passage}</blockquote>{/if}
  <ul aria-label="Seats">
    {#each summary.seats as seat, place (seat.id)}
      <li>
        <SeatMark id={seat.id} {place} />
        <div>
          <p class="name">{seat.name}</p>
          <p class="model" title={seat.model}>{modelLabel(seat.model)}</p>
        </div>
      </li>
    {/each}
  </ul>
  {#if summary.format_because}<p class="hint" data-testid="format-because">
      Why this format: {summary.format_because}
    </p>{/if}
</header>

<style>
  .long {
    display: block;
    font-size: 1.15rem;
    line-height: 1.5;
    white-space: pre-wrap;
  }
  .about {
    color: var(--muted);
    font: italic 1rem/1.6 var(--serif);
    white-space: pre-wrap;
  }
  blockquote {
    padding-left: 0.85rem;
    border-left: 2px solid var(--edge);
    font: 0.925rem/1.6 var(--serif);
    white-space: pre-wrap;
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.6rem 1.75rem;
    margin-top: 0.6rem;
  }
  li {
    display: flex;
    align-items: center;
    gap: 0.55rem;
  }
  .name {
    font: 560 0.9rem/1.25 var(--serif);
  }
  .model {
    color: var(--muted);
    font-size: 0.72rem;
  }
</style>
