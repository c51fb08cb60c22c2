<script lang="ts">
  import SeatMark from "../../components/SeatMark.svelte";
  import { ownMark } from "../../lib/format";
  import type { PersonaView } from "../../lib/types";

  /** `place` is the index of its seat, or -1 when it is not picked. */
  const { persona, place }: { persona: PersonaView; place: number } = $props();
</script>

<span class="who beside">
  <SeatMark name={persona.id} persona={persona.id} {place} />
  <span>
    <span class="name">{persona.name}</span>
    <span class="dates">{[ownMark(persona), persona.dates].filter(Boolean).join(" · ")}</span>
  </span>
</span>
<span class="hint">{persona.line}</span>

<style>
  .who {
    gap: 0.55rem;
  }
  .name {
    display: block;
    font: 560 0.9rem/1.25 var(--serif);
  }
  .dates {
    display: block;
    color: var(--muted);
    font-size: 0.7rem;
  }
  .hint {
    display: block;
    margin-top: 0.35rem;
    font-size: 0.76rem;
    line-height: 1.45;
  }
</style>
