<script lang="ts" generics="Row extends { cells: (Cell | null)[] }">
  import type { Snippet } from "svelte";
  import SeatMark from "../../../components/SeatMark.svelte";
  import type { Cell } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { SeatView } from "../../../lib/types";
  import Behind from "./Behind.svelte";

  interface Props {
    session: Session;
    /** What the rows are. */
    corner: string;
    seats: SeatView[];
    rows: Row[];
    head: Snippet<[Row]>;
  }
  const { session, corner, seats, rows, head }: Props = $props();

  let chosen = $state.raw<{ row: number; column: number } | null>(null);
</script>

<table>
  <thead>
    <tr>
      <th scope="col" class="eyebrow">{corner}</th>
      {#each seats as { id, name } (id)}
        <th scope="col" class="seat" title={name}>
          <SeatMark {...session.markOf(id)} />
          <span class="name">{name}</span>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as one, row (row)}
      {const opened = $derived(chosen?.row === row ? one.cells[chosen.column] : null)}
      <tr>
        <th scope="row">{@render head(one)}</th>
        {#each one.cells as cell, column (column)}
          <td data-tone={session.placeOf(seats[column]?.id ?? null)}>
            {#if cell}
              <button
                type="button"
                class={cell.look}
                data-mark
                aria-label={cell.says}
                aria-expanded={cell === opened}
                title={cell.says}
                onclick={() => (chosen = cell === opened ? null : { row, column })}
              >
                {cell.sign}
              </button>
            {:else}
              <span class="none" role="img" aria-label="Nothing"></span>
            {/if}
          </td>
        {/each}
      </tr>
      {#if opened}
        <tr class="behind">
          <td colspan={seats.length + 1}><Behind lines={opened.lines} {session} /></td>
        </tr>
      {/if}
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }
  tbody tr {
    border-top: 1px solid var(--rule);
  }
  th,
  td {
    padding: 0.3rem 0;
    text-align: center;
  }
  th:first-child {
    padding-right: 0.75rem;
    text-align: start;
  }
  .eyebrow {
    vertical-align: bottom;
  }
  tbody th {
    font: 0.875rem/1.45 var(--serif);
  }
  tbody th :global(.hint) {
    margin-right: 0.3rem;
  }
  .seat {
    vertical-align: top;
    width: 4.6rem;
  }
  tr:has(> :nth-child(7)) .seat {
    width: 3.1rem;
  }
  .name {
    display: block;
    padding: 0.15rem 0.15rem 0;
    color: var(--muted);
    font: 0.66rem/1.25 var(--sans);
    overflow: hidden;
    overflow-wrap: normal;
    text-overflow: ellipsis;
  }
  button {
    width: 1.6rem;
    height: 1.6rem;
    border-radius: 50%;
    background: color-mix(in srgb, var(--tone) 14%, var(--paper));
    color: var(--ink);
    font: 600 0.75rem/1 var(--sans);
    text-align: center;
    vertical-align: middle;
  }
  .full {
    background: none;
    color: var(--tone);
    font-size: 1rem;
  }
  .moved {
    background: var(--tone);
    color: var(--paper);
  }
  .good {
    background: var(--good-wash);
    color: var(--good);
  }
  .bad {
    background: var(--bad-wash);
    color: var(--bad);
  }
  button:hover,
  button[aria-expanded="true"] {
    box-shadow: 0 0 0 1.5px var(--tone);
  }
  .none {
    display: inline-block;
    width: 0.2rem;
    height: 0.2rem;
    border-radius: 50%;
    background: var(--rule);
    vertical-align: middle;
  }
  tbody .behind {
    border: 0;
  }
  .behind td {
    padding: 0.1rem 0 0.7rem;
  }
</style>
