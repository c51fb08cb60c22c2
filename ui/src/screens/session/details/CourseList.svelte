<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Course } from "../../../lib/types";
  import TurnText from "../turn/TurnText.svelte";
  import SeatName from "./SeatName.svelte";

  const { courses, session }: { courses: Course[]; session: Session } = $props();

  const idOf = (name: string) => session.summary.seats.find((seat) => seat.name === name)?.id;
</script>

{#snippet weighed(label: string, text: string)}
  {#if text}
    <dt class="eyebrow">{label}</dt>
    <dd class="prose"><TurnText {text} /></dd>
  {/if}
{/snippet}

<ol>
  {#each courses as { text, backers, gain, cost }, index (index)}
    <li data-testid="course">
      <h3 class="label">
        <span class="accent">{index + 1}</span>
        <span><TurnText {text} /></span>
      </h3>
      <dl>
        <dt class="eyebrow">For it</dt>
        <dd class="cluster">
          {#each backers as name, at (at)}
            <SeatName id={idOf(name) ?? name} {name} {session} />
          {:else}
            <span class="hint">Nobody</span>
          {/each}
        </dd>
        {@render weighed("Gain", gain)}
        {@render weighed("Cost", cost)}
      </dl>
    </li>
  {/each}
</ol>

<style>
  li {
    --number: 1.6rem;
    padding-block: 0.85rem;
    border-bottom: 1px solid var(--rule);
  }
  li:first-child {
    border-top: 1px solid var(--rule);
  }
  h3 {
    display: grid;
    grid-template-columns: var(--number) minmax(0, 1fr);
    line-height: 1.45;
  }
  dl {
    display: grid;
    grid-template-columns: 3.25rem minmax(0, 1fr);
    align-items: baseline;
    gap: 0.3rem 0.5rem;
    margin: 0.45rem 0 0 var(--number);
  }
  .cluster {
    align-items: baseline;
    gap: 0.25rem 1rem;
  }
</style>
