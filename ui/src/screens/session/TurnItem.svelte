<script lang="ts">
  import SeatMark from "../../components/SeatMark.svelte";
  import { markCitations } from "../../lib/citations";
  import { canFold } from "../../lib/outline";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import { anchorOf, type Turn } from "../../lib/transcript";
  import type { CitationView } from "../../lib/types";
  import DocumentQuote from "./DocumentQuote.svelte";
  import ExcerptDialog from "./ExcerptDialog.svelte";
  import RestsOn from "./RestsOn.svelte";
  import VerifiedQuote from "./VerifiedQuote.svelte";

  const { turn, session, inResult }: { turn: Turn; session: Session; inResult: boolean } = $props();

  const placeOf = (seat: string | null) => session.summary.seats.findIndex(({ id }) => id === seat);
  const place = $derived(placeOf(turn.place.seat));
  const text = $derived(turn.text.trim());
  const aside = $derived(turn.place.seat === "moderator" && !inResult);
  const panel = $derived(isPanel(session.summary.kind));
  const folds = $derived(panel && !inResult && canFold(turn));
  const folded = $derived(folds && session.reading.folded.has(turn.place.key));
  let opened = $state.raw<CitationView | null>(null);
</script>

<article
  id={anchorOf(turn.place.key)}
  tabindex="-1"
  data-testid="turn"
  data-seat={turn.place.seat}
  data-phase={turn.place.phase}
  data-state={turn.done ? "done" : "live"}
  data-tone={place}
  aria-busy={!turn.done}
  class={{ seated: !inResult, aside }}
>
  {#if aside}
    <h3 class="hint">{turn.place.label ?? turn.place.speaker}</h3>
  {:else if !inResult}
    <header>
      <SeatMark id={panel ? turn.place.speaker : turn.place.seat} {place} />
      <h3>
        {turn.place.speaker}
        {#if turn.place.label}<span class="hint">{turn.place.label}</span>{/if}
      </h3>
    </header>
  {:else if place >= 0 && !panel}
    <h3>
      {turn.place.speaker}
      {#if turn.place.label}<span class="hint">{turn.place.label}</span>{/if}
    </h3>
  {:else if turn.place.label}
    <h3 class="topic">{turn.place.label}</h3>
  {/if}
  {#if turn.place.quote}
    <blockquote data-tone={placeOf(turn.place.target)}>{turn.place.quote}</blockquote>
  {/if}
  <p class={["text", { speaking: !turn.done && text, folded }]} data-testid="turn-text">
    {#each markCitations(text, turn.citations) as { text: words, citation }, index (index)}
      {#if citation?.persona === ""}<DocumentQuote {citation} />{:else if citation}<VerifiedQuote
          {citation}
          onopen={() => (opened = citation)}
        />{:else}{words}{/if}
    {/each}
  </p>
  {#if !text}
    <p class="waiting">{turn.place.speaker} {turn.done ? "said nothing." : "is reading…"}</p>
  {/if}
  {#if folds}
    <button
      type="button"
      class="link hint"
      data-testid="fold-turn"
      aria-expanded={!folded}
      onclick={() => session.reading.toggle(turn.place.key)}
    >
      {folded ? "Read on" : "Fold"}<span class="visually-hidden">
        : {turn.place.speaker}, {turn.place.label ?? turn.place.section}
      </span>
    </button>
  {/if}
  <RestsOn keys={turn.place.rests_on} {session} />
</article>
{#if opened}<ExcerptDialog citation={opened} onclose={() => (opened = null)} />{/if}

<style>
  article {
    border-radius: 2px;
    outline-offset: 0.5rem;
    scroll-margin: 1.5rem;
  }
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
  .folded {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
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
  .aside h3 {
    font-size: 0.8125rem;
    font-weight: 600;
  }
  .aside :is(.text, .waiting) {
    color: var(--muted);
    font-size: 0.925rem;
    line-height: 1.6;
  }
</style>
