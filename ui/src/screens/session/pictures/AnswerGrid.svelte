<script lang="ts">
  import type { Cell } from "../../../lib/pictures";
  import { counted } from "../../../lib/format";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { SeatView } from "../../../lib/types";
  import Picture from "./Picture.svelte";
  import SeatGrid from "./SeatGrid.svelte";

  const { session }: { session: Session } = $props();

  const answers = $derived(session.transcript.filter(({ spoken }) => spoken?.target));
  const seats = $derived(
    session.summary.seats.filter(({ id }) =>
      answers.some(({ place }) => place.seat === id || place.target === id),
    ),
  );

  function cell(from: SeatView, to: SeatView): Cell | null {
    const lines = answers
      .filter(({ place }) => place.seat === from.id && place.target === to.id)
      .map((turn) => ({ turn, text: turn.spoken?.key_line ?? "" }));
    const says = `${from.name} answered ${to.name} in ${counted(lines.length, "turn")}`;
    return lines.length > 0 ? { sign: `${lines.length}`, says, lines } : null;
  }

  const rows = $derived(seats.map((seat) => ({ seat, cells: seats.map((to) => cell(seat, to)) })));
</script>

{#if answers.length > 0}
  <Picture
    name="answers"
    title="Who answered whom"
    legend="How often the seat in each row took up the words of the seat in each column."
  >
    <SeatGrid {session} corner="Speaker" {seats} {rows}>
      {#snippet head({ seat }: { seat: SeatView })}
        <span class="toned" data-tone={session.placeOf(seat.id)}>{seat.name}</span>
      {/snippet}
    </SeatGrid>
  </Picture>
{/if}

<style>
  span {
    font-weight: 560;
  }
</style>
