<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import { stancesOf, type Stances, type Cell } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Turn } from "../../../lib/transcript";
  import type { Finding } from "../../../lib/types";
  import Picture from "./Picture.svelte";
  import SeatGrid from "./SeatGrid.svelte";

  const { session }: { session: Session } = $props();

  const FOREMOST = 12;
  const SIGNS = {
    found: { sign: "●", look: "full", verb: "found" },
    agreed: { sign: "✓", look: "good", verb: "agreed with" },
    disagreed: { sign: "✕", look: "bad", verb: "disagreed with" },
  } as const;

  let whole = $state(false);
  const { seats } = $derived(session.summary);
  const all = $derived(stancesOf(session.transcript, seats));

  const line = (turn: Turn) => ({
    turn,
    text: turn.detail?.type === "finding" ? turn.detail.problem : turn.text,
  });
  const cells = ({ finding, cells }: Stances) =>
    cells.map((cell, at): Cell | null => {
      if (!cell) return null;
      const { sign, look, verb } = SIGNS[cell.stance];
      const says = `${seats[at]?.name} ${verb} F${finding.number}`;
      return { sign, look, says, lines: cell.turns.map(line) };
    });
  const rows = $derived(
    all.slice(0, whole ? undefined : FOREMOST).map((row) => ({ ...row, cells: cells(row) })),
  );
</script>

{#if all.length > 0}
  <Picture
    name="stances"
    title="Reviewers against findings"
    legend="● found it, ✓ agreed, ✕ disagreed. Choose a mark to read what was said."
  >
    <SeatGrid {session} corner="Finding" {seats} {rows}>
      {#snippet head({ finding }: { finding: Finding })}
        <span class="two-lines" title={finding.problem}>
          <span class="hint">F{finding.number} · {finding.severity}</span>
          {finding.problem}
        </span>
      {/snippet}
    </SeatGrid>
    {#if all.length > FOREMOST}
      <Button look="quiet" aria-expanded={whole} onclick={() => (whole = !whole)}>
        {whole ? `Show the first ${FOREMOST}` : `Show all ${all.length}`}
      </Button>
    {/if}
  </Picture>
{/if}
