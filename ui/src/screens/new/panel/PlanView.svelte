<script lang="ts">
  import type { Snippet } from "svelte";
  import CareAlert from "../../../components/CareAlert.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import type { Planner } from "../../../lib/state/planner.svelte";
  import type { Failure } from "../../../lib/types";
  import PlanFiles from "./PlanFiles.svelte";

  interface Props {
    planner: Pick<Planner<never>, "preview" | "failure" | "busy" | "refresh">;
    /** The failure that `offer` mends. */
    mends: Failure["code"];
    offer: Snippet;
  }
  const { planner, mends, offer }: Props = $props();

  const { preview, failure, busy } = $derived(planner);
</script>

{#if failure || (preview && preview.files.length + preview.skipped.length + preview.notices.length > 0)}
  <section class="stack" aria-labelledby="plan" aria-busy={busy} data-testid="plan">
    <header>
      <h2 id="plan" class="label">What they will read</h2>
      <p class="hint grow" role="status" data-testid="plan-status">
        {busy ? "Reading, and timing the model…" : ""}
      </p>
      <button
        type="button"
        class="link"
        data-testid="plan-refresh"
        onclick={() => planner.refresh()}
      >
        Read again
      </button>
    </header>
    {#if failure?.code === mends}
      <CareAlert text={failure.care} />
      <div class="offer stack" role="alert" data-testid="offer" data-code={failure.code}>
        <p class="cause">{failure.message}</p>
        <div class="cluster">{@render offer()}</div>
      </div>
    {:else if failure}
      <ErrorNote message={failure} />
    {:else if preview}
      <PlanFiles files={preview.files} skipped={preview.skipped} />
      {#each preview.notices as notice, index (index)}
        <p class="notice" data-testid="plan-notice">{notice}</p>
      {/each}
    {/if}
  </section>
{/if}

<style>
  header {
    display: flex;
    align-items: baseline;
    gap: 0.6rem;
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
