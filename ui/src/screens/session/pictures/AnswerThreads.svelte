<script lang="ts">
  import { movesOf, type Move } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import Picture from "./Picture.svelte";

  const { session }: { session: Session } = $props();

  const { seats } = $derived(session.summary);
  const moves = $derived(movesOf(session.transcript, seats));
  const threads = $derived(
    moves.flatMap((move, at) => {
      const earlier = moves[move.answers ?? -1];
      return earlier && move.answers !== null
        ? [{ at, seat: move.seat, path: curve([move.answers, earlier.seat], [at, move.seat]) }]
        : [];
    }),
  );
  let pointed = $state<number | null>(null);
  const shown = $derived(moves[pointed ?? -1]?.turn);

  /** From the middle of one cell to the middle of another. */
  function curve([x0, y0]: [number, number], [x1, y1]: [number, number]): string {
    const middle = (x0 + x1) / 2;
    return `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`;
  }

  function describe({ turn: { place }, answers }: Move): string {
    const other = moves[answers ?? -1]?.turn.place.speaker;
    return `${place.speaker}, ${place.section}${other ? `, answering ${other}` : ""}`;
  }

  /** A pushback belongs to its round, and one turn has no room for a heading of its own. */
  function opens(at: number): boolean {
    const [before, place] = [moves[at - 1]?.turn.place, moves[at]?.turn.place];
    return place?.section !== before?.section && place?.section_type !== "moderators_notes";
  }
</script>

{#if threads.length > 0}
  <Picture
    name="answers"
    title="Who answered whom"
    legend="Each dot is a turn, and a line ties it to the earlier turn that it takes up."
  >
    <div class="score">
      <ul aria-hidden="true">
        {#each seats as { id, name }, place (id)}
          <li class="truncate" data-tone={place}>{name}</li>
        {/each}
      </ul>
      <div class="scroll grow">
        <div class="staves">
          <svg
            aria-hidden="true"
            viewBox="-0.5 -0.5 {moves.length} {seats.length}"
            preserveAspectRatio="none"
          >
            {#each seats as { id }, place (id)}
              <path class="stave" d="M-0.5 {place}h{moves.length}" />
            {/each}
            {#each threads as { at, seat, path } (at)}
              <path class={{ pointed: at === pointed }} data-tone={seat} d={path} />
            {/each}
          </svg>
          {#each moves as move, at (move.turn.place.key)}
            <div class={["beat", { opens: opens(at) }]}>
              {#if opens(at)}
                <span class="section" aria-hidden="true">{move.turn.place.section}</span>
              {/if}
              {#each seats as { id }, place (id)}
                {#if place === move.seat}
                  <button
                    type="button"
                    data-mark
                    data-tone={place}
                    aria-label={describe(move)}
                    onpointerenter={() => (pointed = at)}
                    onfocus={() => (pointed = at)}
                    onclick={() => session.reading.show(move.turn.place.key)}
                  ></button>
                {:else}
                  <span></span>
                {/if}
              {/each}
            </div>
          {/each}
        </div>
      </div>
    </div>
    <p class="hint truncate">
      {#if shown}
        <strong class="toned" data-tone={session.placeOf(shown.place.seat)}>
          {shown.place.speaker}
        </strong>
        {shown.spoken?.key_line}
      {:else}
        Choose a dot to go to its turn.
      {/if}
    </p>
  </Picture>
{/if}

<style>
  .score {
    --stave: 2.25rem;
    --head: 1.4rem;
    display: flex;
    gap: 0.75rem;
  }
  ul {
    flex: none;
    max-width: 9rem;
    padding-top: var(--head);
  }
  li {
    color: var(--tone);
    font: 560 0.8125rem / var(--stave) var(--serif);
  }
  .scroll {
    overflow-x: auto;
  }
  .staves {
    position: relative;
    display: flex;
    min-width: min-content;
  }
  svg {
    position: absolute;
    top: var(--head);
    width: 100%;
    height: calc(100% - var(--head));
  }
  path {
    fill: none;
    stroke: var(--tone);
    stroke-width: 1.5;
    vector-effect: non-scaling-stroke;
    opacity: 0.7;
  }
  .pointed {
    stroke-width: 3;
    opacity: 1;
  }
  .stave {
    stroke: var(--rule);
    stroke-width: 1;
  }
  .beat {
    position: relative;
    display: grid;
    flex: 1 0 1.5rem;
    grid-auto-rows: var(--stave);
    place-items: center;
    width: 1.5rem;
    padding-top: var(--head);
  }
  .opens {
    box-shadow: inset 1px 0 var(--rule);
  }
  .section {
    position: absolute;
    top: 0;
    left: 1px;
    padding-inline: 0.35rem;
    background: var(--paper);
    color: var(--muted);
    font-size: 0.66rem;
    white-space: nowrap;
  }
  button {
    width: 1.5rem;
    height: 1.5rem;
    padding: 0.35rem;
    border-radius: 50%;
    outline-offset: -2px;
    background: var(--tone) content-box;
  }
  button:hover {
    padding: 0.2rem;
  }
  p {
    margin-top: 0.5rem;
  }
</style>
