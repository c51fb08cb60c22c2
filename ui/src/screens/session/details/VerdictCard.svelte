<script lang="ts">
  import { formatConfidence } from "../../../lib/format";
  import type { Verdict } from "../../../lib/types";

  const { verdict }: { verdict: Verdict } = $props();
</script>

<div
  class="stack callout"
  data-testid="verdict"
  data-verdict={verdict.verdict}
  data-reliable={verdict.reliable}
>
  <header class="cluster spread">
    <h3 class="label">Verdict: {verdict.verdict === "DONE" ? "settled" : "not settled"}</h3>
    <p data-testid="confidence">Confidence {formatConfidence(verdict)}</p>
  </header>
  {#if verdict.reasoning}<p class="prose">{verdict.reasoning}</p>{/if}
  {#if verdict.open_issues.length > 0}
    <h4 class="eyebrow">Open issues</h4>
    <ul class="bullets">
      {#each verdict.open_issues as issue, index (index)}
        <li class="prose" data-testid="open-issue">{issue}</li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  div {
    gap: 0.4rem;
  }
  [data-verdict="DONE"] {
    border-color: var(--good);
  }
  header {
    align-items: baseline;
  }
  h4 {
    margin: 0.3rem 0 0;
  }
</style>
