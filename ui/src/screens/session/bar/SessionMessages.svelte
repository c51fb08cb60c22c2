<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { failureOf } from "../../../lib/failure";
  import type { Session } from "../../../lib/state/session.svelte";
  import FolderProblem from "./FolderProblem.svelte";
  import OtherModel from "./OtherModel.svelte";
  import SendLess from "./SendLess.svelte";

  const { session }: { session: Session } = $props();

  const reading = $derived(session.reading);
  const { paused_because: message, remedy } = $derived(session.summary);
  // An earlier version is no fault, and the offer to run it again says so.
  const halted = $derived(session.status === "paused" && !session.stranded);
  const fault = $derived(
    session.runError ??
      (halted && message ? failureOf({ message, remedy: remedy ?? undefined }) : null),
  );
</script>

{#if fault}
  <div class="fault stack">
    <ErrorNote message={fault} />
    {#if fault.remedy?.type === "get_model"}<OtherModel {session} />{/if}
    {#if fault.remedy?.type === "lower_context"}<SendLess {session} />{/if}
  </div>
{/if}
<FolderProblem {session} />
<div class="anchor" role="status">
  {#if reading.message}
    <div class="message panel beside">
      <p data-testid="message">{reading.message}</p>
      <Button
        icon={X}
        aria-label="Dismiss"
        testid="dismiss-message"
        onclick={() => (reading.message = null)}
      />
    </div>
  {/if}
</div>

<style>
  .fault {
    flex: none;
    margin: 0.5rem 1.25rem;
  }
  /* A message floats, so that the text under it does not move. */
  .anchor {
    position: relative;
    z-index: 4;
  }
  .message {
    position: absolute;
    top: 0.6rem;
    right: 1rem;
    gap: 0.5rem;
    max-width: min(32rem, 100% - 2rem);
    padding: 0.2rem 0.2rem 0.2rem 0.85rem;
    box-shadow: var(--shadow);
    font-size: 0.8125rem;
  }
</style>
