<script lang="ts">
  import { counted, formatConfidence } from "../../../lib/format";
  import { verdictsOf } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import Picture from "./Picture.svelte";

  const { session }: { session: Session } = $props();

  const rounds = $derived(verdictsOf(session.transcript));
  const most = $derived(Math.max(5, ...rounds.map(({ verdict }) => verdict.open_issues.length)));
</script>

{#snippet bar(share: number, look: string)}
  <svg aria-hidden="true">
    <rect width="100%" height="100%" rx="3" />
    <rect class={look} width="{share * 100}%" height="100%" rx="3" />
  </svg>
{/snippet}

{#if rounds.length > 0}
  <Picture
    name="confidence"
    title="Confidence and open issues"
    legend="How sure the judge was, after each round, that the designs had converged."
  >
    <ol class={{ doubted: rounds.some(({ verdict }) => !verdict.reliable) }}>
      {#each rounds as { turn, verdict } (turn.place.key)}
        <li>
          <button type="button" data-mark onclick={() => session.reading.show(turn.place.key)}>
            <span class="round">Round {turn.place.round}</span>
            {@render bar(
              verdict.confidence ?? 0,
              verdict.reliable ? verdict.verdict : "unreliable",
            )}
            <span class="hint">
              <span class="visually-hidden">Confidence</span>
              {formatConfidence(verdict)}
            </span>
            {@render bar(verdict.open_issues.length / most, "issues")}
            <span class="hint">{counted(verdict.open_issues.length, "open issue")}</span>
          </button>
        </li>
      {/each}
    </ol>
  </Picture>
{/if}

<style>
  .doubted {
    --figure: 7.25rem;
  }
  button {
    display: grid;
    grid-template-columns: 4.5rem 3fr var(--figure, 3.5rem) 1.5fr 6rem;
    align-items: center;
    gap: 0.6rem;
    width: 100%;
    padding-block: 0.45rem;
    border-top: 1px solid var(--rule);
    outline-offset: -2px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  button:hover {
    background: var(--shelf);
  }
  .round {
    font: 0.875rem/1.5 var(--serif);
  }
  svg {
    width: 100%;
    height: 0.5rem;
    fill: var(--wash);
  }
  .CONTINUE {
    fill: var(--accent);
  }
  .DONE {
    fill: var(--good);
  }
  .unreliable {
    fill: var(--edge);
  }
  .issues {
    fill: var(--warn);
  }
</style>
