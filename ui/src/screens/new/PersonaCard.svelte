<script lang="ts">
  import SeatMark from "../../components/SeatMark.svelte";
  import type { PersonaView } from "../../lib/types";

  interface Props {
    persona: PersonaView;
    /** The index of its seat, or -1 when it is not picked. */
    place: number;
    full: boolean;
    ontoggle: () => void;
  }
  const { persona, place, full, ontoggle }: Props = $props();
</script>

<button
  type="button"
  data-testid="persona-{persona.id}"
  data-tone={place}
  aria-pressed={place >= 0}
  aria-disabled={full && place < 0}
  onclick={ontoggle}
>
  <span class="who">
    <SeatMark id={persona.id} {place} />
    <span>
      <span class="name">{persona.name}</span>
      <span class="dates">{persona.dates}</span>
    </span>
  </span>
  <span class="hint">{persona.line}</span>
</button>

<style>
  button {
    display: flex;
    flex-direction: column;
    align-items: stretch;
    gap: 0.45rem;
    padding: 0.7rem 0.75rem;
    border: 1px solid var(--rule);
    border-radius: var(--radius);
    background: var(--card);
    outline-offset: -5px;
  }
  button:hover {
    border-color: var(--edge);
  }
  button[aria-pressed="true"] {
    border-color: var(--tone);
    box-shadow: inset 0 0 0 1px var(--tone);
  }
  .who {
    display: flex;
    align-items: center;
    gap: 0.55rem;
  }
  .name {
    display: block;
    font: 560 0.9rem/1.25 var(--serif);
  }
  .dates {
    display: block;
    color: var(--muted);
    font-size: 0.72rem;
  }
</style>
