<script lang="ts">
  import { FOLDED_PHASES, sectionAnchor, topicOf } from "../../lib/outline";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Section } from "../../lib/transcript";
  import DetailRemark from "./details/DetailRemark.svelte";
  import RemarkItem from "./RemarkItem.svelte";
  import SeatNote from "./SeatNote.svelte";
  import TurnItem from "./TurnItem.svelte";

  const { section, session }: { section: Section; session: Session } = $props();

  const panel = $derived(isPanel(session.summary.kind));
</script>

<section id={sectionAnchor(section)} tabindex="-1" class={["stack", { result: section.isResult }]}>
  {#if section.title}<h2 class={{ eyebrow: !section.isResult }}>{section.title}</h2>{/if}
  {#each section.turns as turn, index (turn.place.key)}
    {const topic = $derived(panel && section.isResult ? topicOf(section, index) : turn.place.label)}
    {#if turn.detail}
      <DetailRemark remark={turn} detail={turn.detail} {topic} {session} />
    {:else if turn.isRemark && FOLDED_PHASES.includes(turn.place.phase) && panel}
      <SeatNote remark={turn} />
    {:else if turn.isRemark}
      <RemarkItem remark={turn} {topic} {session} inResult={section.isResult} />
    {:else}
      <TurnItem {turn} {session} inResult={section.isResult} />
    {/if}
  {/each}
</section>

<style>
  section {
    gap: 1.5rem;
    margin-top: 2.25rem;
    outline: none;
    scroll-margin: 1rem;
  }
  /* A run of folded lines needs less air than a run of speeches. */
  section > :global(article:has(> details) + article:has(> details)) {
    margin-top: -1.25rem;
  }
  .eyebrow {
    display: flex;
    align-items: center;
    gap: 0.9rem;
  }
  .eyebrow::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--rule);
  }
  .result {
    gap: 1.15rem;
    padding: 1.5rem 1.75rem 1.75rem;
    border: 1px solid var(--rule);
    border-top: 3px solid var(--accent);
    border-radius: var(--radius);
    background: var(--card);
  }
  .result h2 {
    font-size: 1.3rem;
  }
</style>
