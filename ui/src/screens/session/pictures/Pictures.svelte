<script lang="ts">
  import { isPanel } from "../../../lib/panel";
  import type { Session } from "../../../lib/state/session.svelte";
  import AnswerGrid from "./AnswerGrid.svelte";
  import AnswerThreads from "./AnswerThreads.svelte";
  import ClaimGrid from "./ClaimGrid.svelte";
  import ConfidenceChart from "./ConfidenceChart.svelte";
  import StanceGrid from "./StanceGrid.svelte";
  import StandGrid from "./StandGrid.svelte";

  const { session }: { session: Session } = $props();
</script>

<!-- Each picture draws itself only if the session has what it shows. -->
<section id="pictures" tabindex="-1" data-testid="pictures">
  <h2 class="eyebrow ruled">At a glance</h2>
  <StandGrid {session} />
  <ConfidenceChart {session} />
  <ClaimGrid {session} />
  <StanceGrid {session} />
  {#if isPanel(session.summary.kind)}<AnswerGrid {session} />{:else}<AnswerThreads {session} />{/if}
</section>

<style>
  section {
    margin-top: 2.5rem;
    scroll-margin: 1rem;
  }
  h2 {
    margin-bottom: -0.75rem;
  }
</style>
