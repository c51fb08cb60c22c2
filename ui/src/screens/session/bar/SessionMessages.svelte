<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import FolderProblem from "./FolderProblem.svelte";

  const { session }: { session: Session } = $props();

  const reading = $derived(session.reading);
  const fault = $derived(
    session.runError ?? (session.status === "paused" ? session.summary.paused_because : null),
  );
</script>

{#if fault}<div class="fault"><ErrorNote message={fault} /></div>{/if}
<FolderProblem {session} />
<div class="anchor" role="status">
  {#if reading.message}
    <div class="message">
      <p data-testid="message">{reading.message}</p>
      <button
        type="button"
        class="button quiet icon"
        aria-label="Dismiss"
        data-testid="dismiss-message"
        onclick={() => (reading.message = null)}
      >
        <X />
      </button>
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
    display: flex;
    align-items: center;
    gap: 0.5rem;
    max-width: min(32rem, 100% - 2rem);
    padding: 0.2rem 0.2rem 0.2rem 0.85rem;
    border: 1px solid var(--rule);
    border-radius: var(--radius);
    background: var(--card);
    box-shadow: var(--shadow);
    font-size: 0.8125rem;
  }
</style>
