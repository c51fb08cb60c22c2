<script lang="ts">
  import CareNote from "../../../components/CareNote.svelte";
  import { isPanel } from "../../../lib/panel";
  import type { Session } from "../../../lib/state/session.svelte";
  import { type Turn } from "../../../lib/transcript";
  import RestsOn from "./RestsOn.svelte";
  import TurnText from "./TurnText.svelte";

  interface Props {
    remark: Turn;
    /** The remark's label, where it is to be shown. */
    topic: string | null;
    session: Session;
    inResult: boolean;
  }
  const { remark, topic: label, session, inResult }: Props = $props();

  const { seat, speaker, phase, quote, rests_on } = $derived(remark.place);
  const text = $derived(remark.text.trim());
  const bySeat = $derived(
    isPanel(session.summary.kind) && session.summary.seats.some(({ id }) => id === seat),
  );
  const look = $derived.by(() => {
    if (seat === "user") return "own";
    if (phase === "care" || phase === "helplines") return "care";
    if (phase === "verdict") return phase;
    return inResult ? "finding" : "aside";
  });
  // Prose has a blank line between its paragraphs, and a list has none.
  const isList = $derived(look === "finding" && text.includes("\n") && !text.includes("\n\n"));
  const heading = $derived.by(() => {
    if (look === "own") return label ? `You, ${label}` : "You";
    if (bySeat && !inResult) return label ? `${speaker}, ${label}` : speaker;
    return label ?? (look === "verdict" ? "Verdict" : null);
  });
</script>

<article {...session.reading.attributesOf(remark)} class={[look, { callout: look === "verdict" }]}>
  {#if look === "care"}
    <CareNote {text} />
  {:else}
    {#if heading}<h3>{heading}</h3>{/if}
    {#if quote && look === "own"}<blockquote class="hint">{quote}</blockquote>{/if}
    {#if isList}
      <ul>
        {#each text.split("\n") as line, at (at)}<li><TurnText text={line} /></li>{/each}
      </ul>
    {:else}
      <p><TurnText {text} /></p>
    {/if}
    <RestsOn keys={rests_on} {session} />
  {/if}
</article>

<style>
  h3 {
    margin-bottom: 0.25rem;
  }
  ul {
    padding-left: 1.2em;
    list-style: disc;
  }
  li + li {
    margin-top: 0.35rem;
  }
  li::marker {
    color: var(--muted);
  }
  li,
  p {
    font: 1.03rem/1.68 var(--serif);
    white-space: pre-wrap;
  }
  .aside {
    color: var(--muted);
  }
  .aside h3 {
    margin: 0;
    color: inherit;
    font: 600 0.8125rem/1.5 var(--sans);
  }
  .aside p {
    font-size: 0.925rem;
    line-height: 1.6;
  }
  .own {
    width: fit-content;
    margin-left: auto;
    max-width: 85%;
    padding: 0.6rem 1rem;
    border-radius: var(--radius);
    background: var(--wash);
  }
  .verdict p {
    font-size: 1.15rem;
    font-weight: 560;
  }
</style>
