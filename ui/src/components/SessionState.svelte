<script lang="ts">
  import { sessions } from "../lib/app";
  import type { SessionSummary } from "../lib/types";
  import StatusLabel from "./StatusLabel.svelte";

  /** In a list, a session says how it stands only when there is news. */
  const { summary }: { summary: SessionSummary } = $props();

  const known = $derived(sessions.get(summary.id));
  const status = $derived(known && known.run !== "none" ? known.status : summary.status);
</script>

{#if known?.queued}
  <span data-testid="queued">Queued{known.queued > 1 ? `, no. ${known.queued}` : ", next"}</span>
{:else if status !== "complete"}
  <StatusLabel {status} />
{:else if known && sessions.unseen.has(known)}
  <span class="ready accent">Ready to read</span>
{:else if summary.revisit?.is_due}
  <span class="ready accent">Look back</span>
{/if}

<style>
  span {
    white-space: nowrap;
  }
  .ready {
    font-weight: 600;
  }
</style>
