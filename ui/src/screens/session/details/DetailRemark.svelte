<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { type Turn } from "../../../lib/transcript";
  import type { Detail } from "../../../lib/types";
  import OutcomeCard from "../revisit/OutcomeCard.svelte";
  import RestsOn from "../turn/RestsOn.svelte";
  import BlueprintCard from "./BlueprintCard.svelte";
  import CalculationList from "./CalculationList.svelte";
  import CaseCard from "./CaseCard.svelte";
  import CourseList from "./CourseList.svelte";
  import CoverageTable from "./CoverageTable.svelte";
  import DecisionList from "./DecisionList.svelte";
  import FactList from "./FactList.svelte";
  import FindingCard from "./FindingCard.svelte";
  import InquiryList from "./InquiryList.svelte";
  import RequirementList from "./RequirementList.svelte";
  import SearchNote from "./SearchNote.svelte";
  import SetAside from "./SetAside.svelte";
  import StandList from "./StandList.svelte";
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
  const reading = $derived(session.reading);
</script>

{#snippet heading()}
  {#if topic}<h3>{seat === "user" ? `You, ${topic}` : topic}</h3>{/if}
{/snippet}

<article
  {...reading.attributesOf(remark)}
  class={{ brief: detail.type === "search", aside: detail.type === "stands" }}
>
  {#if detail.type === "requirements"}
    {@render heading()}
    <RequirementList items={detail.items} />
  {:else if detail.type === "facts"}
    {@render heading()}
    <FactList items={detail.items} />
  {:else if detail.type === "blueprint"}
    {@render heading()}
    <BlueprintCard parts={detail.parts} flows={detail.flows} />
  {:else if detail.type === "decisions"}
    {@render heading()}
    <DecisionList items={detail.items} {session} />
  {:else if detail.type === "calculations"}
    {@render heading()}
    <CalculationList items={detail.items} />
  {:else if detail.type === "coverage"}
    {@render heading()}
    <CoverageTable rows={detail.rows} reliable={detail.reliable} />
  {:else if detail.type === "verdict"}
    <VerdictCard verdict={detail} />
  {:else if detail.type === "search"}
    <SearchNote {speaker} queries={detail.queries} />
  {:else if detail.type === "case"}
    {@render heading()}
    <CaseCard particulars={detail.particulars} options={detail.options} />
  {:else if detail.type === "stands"}
    {@render heading()}
    <StandList stands={detail.stands} {session} />
  {:else if detail.type === "options"}
    <CourseList courses={detail.courses} {session} />
  {:else if detail.type === "inquiries"}
    {@render heading()}
    <InquiryList items={detail.items} byWhen={detail.by_when} />
  {:else if detail.type === "outcome"}
    {@render heading()}
    <OutcomeCard {remark} outcome={detail} {session} />
  {:else if phase === "set_aside"}
    <SetAside finding={detail} open={reading.marked === key} {reading} />
  {:else}
    {#if phase === "recommendation"}{@render heading()}{/if}
    <FindingCard finding={detail} {reading} />
  {/if}
  <RestsOn keys={rests_on} {session} />
</article>

<style>
  h3 {
    margin-bottom: 0.4rem;
  }
  .aside h3 {
    color: var(--muted);
    font: 600 0.8125rem/1.5 var(--sans);
  }
</style>
