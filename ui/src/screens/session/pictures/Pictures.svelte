<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import AnswerGrid from "./AnswerGrid.svelte";
  import AnswerThreads from "./AnswerThreads.svelte";
  import ClaimGrid from "./ClaimGrid.svelte";
  import ConfidenceChart from "./ConfidenceChart.svelte";
  import { isPanel } from "../../../lib/panel";
  import StanceGrid from "./StanceGrid.svelte";

  const { session }: { session: Session } = $props();
</script>

<!-- Each picture draws itself only if the session has what it shows. -->
<section id="pictures" tabindex="-1" data-testid="pictures">
  <h2 class="eyebrow">At a glance</h2>
  <ConfidenceChart {session} />
  <ClaimGrid {session} />
  <StanceGrid {session} />
  {#if isPanel(session.summary.kind)}<AnswerGrid {session} />{:else}<AnswerThreads {session} />{/if}
</section>

<style>
  section {
    margin-top: 2.5rem;
    outline: none;
    scroll-margin: 1rem;
  }
  section:not(:has(:global(figure))) {
    display: none;
  }
  h2 {
    display: flex;
    align-items: center;
    gap: 0.9rem;
    margin-bottom: -0.75rem;
  }
  h2::after {
    content: "";
    flex: 1;
    border-top: 1px solid var(--rule);
  }
</style>
