<script lang="ts">
  import ScreenTitle from "../../components/ScreenTitle.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { formatDate, modelLabel } from "../../lib/format";
  import type { SessionSummary } from "../../lib/types";

  const { summary }: { summary: SessionSummary } = $props();

  const LONGEST_HEADLINE = 160;
  const rounds = $derived(summary.rounds === 1 ? "1 round" : `${summary.rounds} rounds`);
</script>

<header class="stack">
  <p class="eyebrow">{summary.format} · {rounds} · {formatDate(summary.created_at)}</p>
  <ScreenTitle>
    <span class={{ long: summary.question.length > LONGEST_HEADLINE }}>{summary.question}</span>
  </ScreenTitle>
  {#if summary.about}<p class="about">{summary.about}</p>{/if}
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
