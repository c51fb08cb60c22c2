<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { anchorOf, type Turn } from "../../../lib/transcript";
  import type { Detail } from "../../../lib/types";
  import RestsOn from "../turn/RestsOn.svelte";
  import CoverageTable from "./CoverageTable.svelte";
  import FindingCard from "./FindingCard.svelte";
  import RequirementList from "./RequirementList.svelte";
  import SearchNote from "./SearchNote.svelte";
  import VerdictCard from "./VerdictCard.svelte";

  interface Props {
    remark: Turn;
    detail: Detail;
    /** The remark's label, where it is to be shown. */
    topic: string | null;
    session: Session;
  }
  const { remark, detail, topic, session }: Props = $props();

  const { key, seat, speaker, phase, rests_on } = $derived(remark.place);
</script>

{#snippet heading()}
  {#if topic}<h3>{topic}</h3>{/if}
{/snippet}

<article
  id={anchorOf(key)}
  tabindex="-1"
  class={{ brief: detail.type === "search" }}
  data-testid="remark"
  data-seat={seat}
  data-phase={phase}
  data-marked={session.reading.marked === key}
>
  {#if detail.type === "requirements"}
    {@render heading()}
    <RequirementList items={detail.items} />
  {:else if detail.type === "coverage"}
    {@render heading()}
    <CoverageTable rows={detail.rows} reliable={detail.reliable} />
  {:else if detail.type === "verdict"}
    <VerdictCard verdict={detail} />
  {:else if detail.type === "search"}
    <SearchNote {speaker} queries={detail.queries} />
  {:else}
    {#if phase === "recommendation"}{@render heading()}{/if}
    <FindingCard finding={detail} onchoose={() => session.reading.choose(detail)} />
  {/if}
  <RestsOn keys={rests_on} {session} />
</article>

<style>
  article {
    scroll-margin: 1.5rem;
  }
  h3 {
    margin-bottom: 0.4rem;
    color: var(--accent);
    font-size: 0.95rem;
    font-weight: 620;
  }
  .brief {
    padding-left: var(--indent, 2.5rem);
  }
</style>
