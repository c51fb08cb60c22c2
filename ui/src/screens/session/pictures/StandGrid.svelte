<script lang="ts">
  import { latest } from "../../../lib/outline";
  import { standsOf } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import OptionList from "../details/OptionList.svelte";
  import Picture from "./Picture.svelte";
  import SeatGrid from "./SeatGrid.svelte";

  const { session }: { session: Session } = $props();

  const { seats } = $derived(session.summary);
  const rows = $derived(standsOf(session.transcript, seats));
</script>

{#if rows.length > 0}
  <Picture
    name="stands"
    title="Who stood where"
    legend="Each mark is an option’s number, and a filled one is a change of mind. Choose one to read what the seat said in that round."
  >
    <SeatGrid {session} corner="Round" {seats} {rows}>
      {#snippet head({ round }: { round: number })}Round {round}{/snippet}
    </SeatGrid>
    <div><OptionList options={latest(session.transcript, "case")?.options ?? []} /></div>
  </Picture>
{/if}

<style>
  div {
    padding-top: 0.5rem;
    border-top: 1px solid var(--rule);
  }
</style>
