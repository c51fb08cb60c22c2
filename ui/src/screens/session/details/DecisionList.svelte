<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Decision } from "../../../lib/types";
  import TurnText from "../turn/TurnText.svelte";

  const { items, session }: { items: Decision[]; session: Session } = $props();
</script>

<ul>
  {#each items as { subject, chosen, by, rejected }, index (index)}
    {const place = $derived(session.summary.seats.findIndex(({ name }) => name === by))}
    <li data-testid="decision">
      <h4 class="prose"><TurnText text={subject} /></h4>
      <dl>
        <dt class="eyebrow">Chosen</dt>
        <dd>
          <p class="prose"><TurnText text={chosen} /></p>
          <p class="hint">Put forward by <strong class="toned" data-tone={place}>{by}</strong></p>
        </dd>
        {#if rejected}
          <dt class="eyebrow">Rejected</dt>
          <dd class="prose"><TurnText text={rejected} /></dd>
        {/if}
      </dl>
    </li>
  {/each}
</ul>

<style>
  li + li {
    margin-top: 0.7rem;
    padding-top: 0.7rem;
    border-top: 1px solid var(--rule);
  }
  h4 {
    margin: 0 0 0.3rem;
    font-weight: 600;
  }
  dl {
    display: grid;
    grid-template-columns: 4.75rem minmax(0, 1fr);
    align-items: baseline;
    gap: 0.3rem 0.5rem;
  }
</style>
