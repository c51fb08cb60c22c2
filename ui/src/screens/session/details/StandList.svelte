<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Stand } from "../../../lib/types";
  import TurnText from "../turn/TurnText.svelte";
  import SeatName from "./SeatName.svelte";

  const { stands, session }: { stands: Stand[]; session: Session } = $props();
</script>

<dl>
  {#each stands as { seat, name, option, text, moved_by } (seat)}
    <dt><SeatName id={seat} {name} {session} /></dt>
    <dd data-testid="stand">
      <span class="hint">Option {option}</span>
      <TurnText {text} />
      {#if moved_by}<strong class="hint accent">moved by {moved_by}</strong>{/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(40%) minmax(0, 1fr);
    align-items: baseline;
    gap: 0.35rem 1rem;
  }
  dd {
    font: 0.875rem/1.5 var(--serif);
  }
  span {
    margin-right: 0.2rem;
  }
  strong {
    font-weight: 560;
  }
</style>
