<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ModelProgress from "../../../components/ModelProgress.svelte";
  import { sessions } from "../../../lib/app";
  import { counted, modelLabel } from "../../../lib/format";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const going = $derived(sessions.running === session);
  const preparing = $derived(going ? sessions.preparing : null);
  const doing = $derived.by(() => {
    if (session.runsElsewhere) return "The command line is running it, and only it can pause it.";
    if (session.status === "paused") return "Paused. Every finished turn is kept.";
    if (session.queued)
      return `Queued. It begins after ${counted(session.queued, "other session")}.`;
    if (!preparing) return session.floor.activity || "Preparing the next turn…";
    const model = modelLabel(preparing.model);
    return preparing.stage === "checking"
      ? `Checking whether ${model} can be trusted as a judge…`
      : `Getting ${model} ready…`;
  });
</script>

<div class="activity grow">
  <!-- A screen reader hears who has the floor, and not every word as it comes. -->
  <p class="two-lines" role="status" data-testid="activity" title={doing}>{doing}</p>
  {#if session.runsElsewhere}
    <Button look="link" onclick={() => sessions.load(session.id)}>Refresh</Button>
  {/if}
  {#if preparing?.total && preparing.stage === "downloading"}
    <ModelProgress name={modelLabel(preparing.model)} progress={preparing} />
  {/if}
</div>

<style>
  .activity {
    display: grid;
    justify-items: start;
  }
  .activity > :global(div) {
    width: 100%;
  }
  p {
    padding-right: 0.5rem;
    color: var(--muted);
    line-height: 1.3;
  }
</style>
