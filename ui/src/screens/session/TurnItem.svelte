<script lang="ts">
  import SeatMark from "../../components/SeatMark.svelte";
  import type { Turn } from "../../lib/transcript";
  import type { SeatView } from "../../lib/types";

  const { turn, seats, inResult }: { turn: Turn; seats: SeatView[]; inResult: boolean } = $props();

  const placeOf = (seat: string | null) => seats.findIndex(({ id }) => id === seat);
  const place = $derived(placeOf(turn.place.seat));
  const text = $derived(turn.text.trim());
</script>

<article
  data-testid="turn"
  data-seat={turn.place.seat}
  data-state={turn.done ? "done" : "live"}
  data-tone={place}
  aria-busy={!turn.done}
  class={{ seated: !inResult }}
>
  {#if !inResult}
    <header>
      <SeatMark id={turn.place.seat} {place} />
      <h3>
        {turn.place.speaker}
        {#if turn.place.label}<span class="hint">{turn.place.label}</span>{/if}
      </h3>
    </header>
  {:else if turn.place.label}
    <h3 class="topic">{turn.place.label}</h3>
  {/if}
  {#if turn.place.quote}
    <blockquote data-tone={placeOf(turn.place.target)}>{turn.place.quote}</blockquote>
  {/if}
  <p class={["text", { speaking: !turn.done && text }]} data-testid="turn-text">{text}</p>
  {#if !text}
    <p class="waiting">{turn.place.speaker} {turn.done ? "said nothing." : "is reading…"}</p>
  {/if}
</article>

<style>
  .seated {
    padding-left: 2.5rem;
  }
  header {
    display: flex;
    align-items: center;
    gap: 0.75rem;
    margin: 0 0 0.3rem -2.5rem;
  }
  h3 {
    color: var(--tone);
    font-size: 1rem;
    font-weight: 620;
  }
  h3 span {
    margin-left: 0.35rem;
  }
  .topic {
    margin-bottom: 0.25rem;
    color: var(--accent);
    font-size: 0.95rem;
  }
  blockquote {
    margin-block: 0.45rem 0.6rem;
    padding-left: 0.85rem;
    border-left: 2px solid var(--tone);
    color: var(--muted);
    font: italic 0.925rem/1.55 var(--serif);
  }
  .text {
    font: 1.03rem/1.68 var(--serif);
    white-space: pre-wrap;
  }
  /* The caret does not blink: the model needs the processor more. */
  .speaking::after {
    content: "";
    margin-left: 0.2em;
    border-left: 2px solid var(--tone);
  }
  .waiting {
    color: var(--muted);
    font: italic 1.03rem/1.68 var(--serif);
  }
</style>
