<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import Button from "../../../components/Button.svelte";
  import SeatMark from "../../../components/SeatMark.svelte";
  import { markCitations } from "../../../lib/citations";
  import { canFold } from "../../../lib/outline";
  import { isPanel } from "../../../lib/panel";
  import type { Session } from "../../../lib/state/session.svelte";
  import { type Turn } from "../../../lib/transcript";
  import type { CitationView } from "../../../lib/types";
  import ServerMark from "../ServerMark.svelte";
  import DocumentQuote from "./DocumentQuote.svelte";
  import ExcerptDialog from "./ExcerptDialog.svelte";
  import RestsOn from "./RestsOn.svelte";
  import TurnMenu from "./TurnMenu.svelte";
  import TurnText from "./TurnText.svelte";
  import VerifiedQuote from "./VerifiedQuote.svelte";

  const { turn, session, inResult }: { turn: Turn; session: Session; inResult: boolean } = $props();

  const { key, seat, speaker, phase, label, quote, target, section } = $derived(turn.place);
  const { spoken, done } = $derived(turn);
  const reading = $derived(session.reading);
  const place = $derived(session.placeOf(seat));
  const text = $derived((done ? turn.text : session.floor.textOf(key)).trim());
  const panel = $derived(isPanel(session.summary.kind));
  const look = $derived(inResult ? "plain" : seat === "moderator" ? "aside" : "seated");
  const named = $derived(look === "seated" || (inResult && place >= 0 && !panel));
  const folds = $derived(!inResult && canFold(turn));
  const folded = $derived(folds && reading.folded.has(key));
  const server = $derived(spoken ? spoken.server : session.summary.seats[place]?.server);
  const name = $derived([speaker, label, section].filter(Boolean).join(", "));
  let opened = $state.raw<CitationView | null>(null);
</script>

<article
  {...reading.attributesOf(turn)}
  data-state={done ? "done" : "live"}
  data-folded={folded}
  data-tone={place}
  aria-busy={!done}
  class={[look, { bare: inResult && !named && !label }]}
>
  <header class="beside">
    {#if look === "seated"}<SeatMark {...session.markOf(seat)} />{/if}
    {#if named}
      <h3>
        {speaker}
        {#if label}<span class="hint">{label}</span>{/if}
      </h3>
    {:else if label || look === "aside"}
      <h3 class="topic">{label ?? speaker}</h3>
    {/if}
    {#if server}<ServerMark address={server} />{/if}
    {#if spoken}
      <div class="tools">
        {#if folds}
          <Button
            icon={folded ? ChevronDown : ChevronUp}
            testid="fold-turn"
            aria-label="The whole of {name}"
            aria-expanded={!folded}
            title={folded ? "Read it whole" : "Fold to its key line"}
            onclick={() => reading.toggle(key)}
          />
        {/if}
        <TurnMenu turn={spoken} {name} {session} />
      </div>
    {/if}
  </header>
  {#if folded}
    <p class="text" data-testid="key-line">
      <TurnText text={spoken?.key_line ?? ""} />
      <!-- For the pointer. The keyboard has the button above, which outlasts the change. -->
      <button
        type="button"
        class="more"
        tabindex="-1"
        aria-expanded="false"
        onclick={() => reading.toggle(key)}
      >
        Read on
      </button>
    </p>
  {:else}
    {#if quote && phase === "insight"}
      <blockquote class="own" data-testid="you-wrote">
        <span class="hint">You wrote:</span> “{quote}”
      </blockquote>
    {:else if quote}
      <blockquote data-tone={session.placeOf(target)}>{quote}</blockquote>
    {/if}
    {#if spoken?.thinking}
      <details data-testid="thinking">
        <summary class="hint">What it thought first, unseen by the other seats</summary>
        <p class="prose">{spoken.thinking.trim()}</p>
      </details>
    {/if}
    <p class={["text", { speaking: !done && text }]} data-testid="turn-text">
      {#each markCitations(text, spoken?.citations ?? []) as { text: words, citation }, index (index)}
        {#if citation?.persona === ""}<DocumentQuote {citation} />{:else if citation}<VerifiedQuote
            {citation}
            onopen={() => (opened = citation)}
          />{:else}<TurnText text={words} />{/if}
      {/each}
    </p>
    {#if !text}<p class="text waiting">{done ? "Said nothing." : "Reading…"}</p>{/if}
    <RestsOn keys={turn.place.rests_on} {session} />
  {/if}
</article>
{#if opened}<ExcerptDialog citation={opened} onclose={() => (opened = null)} />{/if}

<style>
  article {
    position: relative;
    border-radius: 2px;
    outline-offset: 0.5rem;
  }
  header {
    gap: 0.75rem;
  }
  .seated header {
    margin: 0 0 0.2rem calc(-1 * var(--indent, 2.5rem));
  }
  h3 {
    min-width: 0;
    color: var(--tone);
    font-size: var(--turn-size, 1rem);
    font-weight: 620;
  }
  h3 span {
    margin-left: 0.35rem;
  }
  :global(.lanes) header {
    gap: 0.5rem;
  }
  :global(.lanes) h3 span {
    display: block;
    margin: 0;
    font-size: 0.72rem;
  }
  .topic {
    margin-bottom: 0.25rem;
    color: var(--accent);
    font-size: 0.95rem;
  }
  /* Out of sight until they are wanted, but always within the keyboard's reach. */
  .tools {
    display: flex;
    margin: -0.4rem -0.45rem -0.4rem auto;
    font-size: 0.8125rem;
    opacity: 0;
  }
  .bare .tools {
    position: absolute;
    top: 0.3rem;
    right: -1.3rem;
  }
  article:is(:hover, :focus-within) .tools,
  .tools:has(:global([role="menu"])) {
    opacity: 1;
  }
  @media (hover: none) {
    .tools {
      opacity: 1;
    }
  }
  blockquote {
    margin-block: 0.4rem 0.55rem;
    padding-left: 0.85rem;
    border-left: 2px solid var(--tone);
    color: var(--muted);
    font: italic calc(var(--turn-size, 1.03rem) * 0.9) / 1.55 var(--serif);
  }
  .own {
    width: fit-content;
    padding: 0.3rem 0.75rem;
    border: 0;
    border-radius: var(--radius);
    background: var(--wash);
    color: var(--ink);
  }
  details {
    margin-bottom: 0.35rem;
  }
  details p {
    padding: 0.3rem 0 0.3rem 1rem;
    color: var(--muted);
    font-size: 0.875rem;
  }
  .text {
    font: var(--turn-size, 1.03rem) / 1.66 var(--serif);
    white-space: pre-wrap;
  }
  .more {
    color: var(--muted);
    font: 0.75rem/1.5 var(--sans);
    white-space: nowrap;
  }
  .more:hover {
    text-decoration: underline;
  }
  /* The caret does not blink: the model needs the processor more. */
  .speaking::after {
    content: "";
    margin-left: 0.2em;
    border-left: 2px solid var(--tone);
  }
  .waiting {
    color: var(--muted);
    font-style: italic;
  }
  .aside h3 {
    margin: 0;
    color: var(--muted);
    font: 600 0.8125rem/1.5 var(--sans);
  }
  .aside .text {
    color: var(--muted);
    font-size: 0.925rem;
    line-height: 1.6;
  }
</style>
