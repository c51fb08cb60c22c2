<script lang="ts">
  import { claimsOf, type Claims, type Cell } from "../../../lib/pictures";
  import type { Session } from "../../../lib/state/session.svelte";
  import Picture from "./Picture.svelte";
  import SeatGrid from "./SeatGrid.svelte";

  const { session }: { session: Session } = $props();

  const { authors, rows: claims } = $derived(claimsOf(session.transcript, session.summary.seats));
  const cells = ({ requirement, lines }: Claims) =>
    lines.map((line): Cell | null => {
      const says = `How ${line?.turn.place.speaker} would meet R${requirement.number}`;
      return line && { sign: "●", says, look: "full", lines: [line] };
    });
  const rows = $derived(claims.map((row) => ({ ...row, cells: cells(row) })));
</script>

{#if authors.length > 0 && rows.length > 0}
  <Picture
    name="claims"
    title="Requirements against proposals"
    legend="A dot is an author’s claim that its last design meets the requirement. Choose one to read it."
  >
    <SeatGrid {session} corner="Requirement" seats={authors} {rows}>
      {#snippet head({ requirement, state }: Claims)}
        <span class="hint">R{requirement.number}</span>
        {requirement.text}
        {#if requirement.suggested}<span class="hint">suggested</span>{/if}
        {#if state === "met" || state === "unmet"}
          <span class={["badge", state === "met" ? "good" : "warn"]}>judged {state}</span>
        {/if}
      {/snippet}
    </SeatGrid>
  </Picture>
{/if}
