<script lang="ts">
  import { FOLDED_PHASES, rowsOf, sectionAnchor, topicOf } from "../../lib/outline";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Section, Turn } from "../../lib/transcript";
  import DetailRemark from "./details/DetailRemark.svelte";
  import RemarkItem from "./turn/RemarkItem.svelte";
  import SeatNote from "./turn/SeatNote.svelte";
  import TurnItem from "./turn/TurnItem.svelte";

  const { section, session }: { section: Section; session: Session } = $props();

  const panel = $derived(isPanel(session.summary.kind));
  const inResult = $derived(section.isResult);
  const rows = $derived(
    rowsOf(section.turns, (key) => !inResult && session.floor.together.has(key)),
  );
  const topicFor = (turn: Turn) =>
    panel && inResult ? topicOf(section, section.turns.indexOf(turn)) : turn.place.label;
</script>

<section id={sectionAnchor(section)} tabindex="-1" class={{ inResult }}>
  {#if section.title}
    <h2 class={{ "eyebrow ruled": !inResult }}>{section.title}</h2>
  {:else}
    <h2 class="visually-hidden">First of all</h2>
  {/if}
  {#each rows as row (row[0]?.[0]?.place.key)}
    <div class={["row", { lanes: row.length > 1 }]} data-lanes={row.length}>
      {#each row as lane (lane[0]?.place.key)}
        <div class="lane" data-tone={session.placeOf(lane[0]?.place.seat ?? null)}>
          {#each lane as turn (turn.place.key)}
            {#if turn.detail}
              <DetailRemark remark={turn} detail={turn.detail} topic={topicFor(turn)} {session} />
            {:else if turn.isRemark && FOLDED_PHASES.includes(turn.place.phase) && panel}
              <SeatNote remark={turn} {session} />
            {:else if turn.isRemark}
              <RemarkItem remark={turn} topic={topicFor(turn)} {session} {inResult} />
            {:else}
              <TurnItem {turn} {session} {inResult} />
            {/if}
          {/each}
        </div>
      {/each}
    </div>
  {/each}
</section>

<style>
  /* Blocks, and no grid: a grid would measure every turn again for each new word. */
  section {
    margin-top: 2.5rem;
    scroll-margin: 1rem;
  }
  .row,
  .lane > :global(article + article) {
    margin-top: 1.5rem;
  }
  h2 + .row,
  .inResult .row {
    margin-top: 1.1rem;
  }
  .inResult .visually-hidden + .row {
    margin-top: 0;
  }
  .inResult {
    margin-top: 1.75rem;
  }
  .inResult h2 {
    font-size: 1.3rem;
  }
  .inResult h2 + .row {
    margin-top: 0.7rem;
  }
  /* A run of folded lines needs less air than a run of speeches. */
  .row:global(:has(> .lane > .brief:first-child)),
  .lane > :global(article + .brief) {
    margin-top: 0.5rem;
  }
  .row:global(:has([data-phase="set_aside"])) + .row:global(:has([data-phase="set_aside"])) {
    margin-top: 0.35rem;
  }
  .lanes {
    --least: 11.5rem;
    --most: 72rem;
    --width: max(100%, min(100cqw - 2 * var(--gutter), var(--most)));
    --indent: 0rem;
    --turn-size: 0.925rem;
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(var(--least), 100%), 1fr));
    gap: 1.5rem 1.25rem;
    width: var(--width);
    margin-left: calc((100% - var(--width)) / 2);
  }
  [data-lanes="2"] {
    --most: 42rem;
  }
  [data-lanes="3"] {
    --most: 58rem;
  }
  [data-lanes="4"] {
    --least: 15rem;
  }
  .lanes > .lane {
    padding-top: 0.75rem;
    border-top: 2px solid var(--tone);
  }
</style>
