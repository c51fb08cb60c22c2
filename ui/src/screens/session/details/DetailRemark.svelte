<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { type Turn } from "../../../lib/transcript";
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

  const { speaker, phase, rests_on } = $derived(remark.place);
</script>

{#snippet heading()}
  {#if topic}<h3>{topic}</h3>{/if}
{/snippet}

<article {...session.reading.attributesOf(remark)} class={{ brief: detail.type === "search" }}>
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
  h3 {
    margin-bottom: 0.4rem;
  }
</style>
