<script lang="ts">
  import type { Snippet } from "svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import type { Planner } from "../../../lib/state/planner.svelte";
  import type { Failure } from "../../../lib/types";
  import PlanFiles from "./PlanFiles.svelte";

  interface Props {
    planner: Pick<Planner<never>, "preview" | "failure" | "busy" | "refresh">;
    lack: string | undefined;
    /** The failure that `offer` mends. */
    mends: Failure["code"];
    offer: Snippet;
  }
  const { planner, lack, mends, offer }: Props = $props();

  const { preview, failure, busy } = $derived(planner);
  const status = $derived.by(() => {
    if (lack) return lack;
    if (sessions.running) return "They will be read once the running session has stopped.";
    return busy ? "Reading, and timing the model…" : "";
  });
</script>

<section class="stack" aria-labelledby="plan" aria-busy={busy} data-testid="plan">
  <header>
    <h2 id="plan" class="label">What they will read</h2>
    <p class="hint" role="status" data-testid="plan-status">{status}</p>
    {#if preview || failure}
      <button
        type="button"
        class="link"
        data-testid="plan-refresh"
        onclick={() => planner.refresh()}
      >
        Read again
      </button>
    {/if}
  </header>
  {#if failure?.code === mends}
    <div class="offer stack" role="alert" data-testid="offer" data-code={failure.code}>
      <p class="cause">{failure.message}</p>
      <div class="cluster">{@render offer()}</div>
    </div>
  {:else if failure}
    <ErrorNote message={failure.message} />
  {:else if preview}
    <PlanFiles files={preview.files} skipped={preview.skipped} />
    {#each preview.notices as notice, index (index)}
      <p class="notice" data-testid="plan-notice">{notice}</p>
    {/each}
  {/if}
</section>

<style>
  header {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
  }
  header p {
    flex: 1;
  }
  h2 {
    flex: none;
  }
  .link {
    font-size: 0.8125rem;
  }
  .offer,
  .notice {
    padding: 0.6rem 0.85rem;
    border-radius: var(--radius);
    background: var(--shelf);
  }
  .offer {
    border-left: 3px solid var(--accent);
  }
  .cause,
  .notice {
    white-space: pre-wrap;
  }
</style>
