<script lang="ts">
  import SeatMark from "../../../components/SeatMark.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { id, name, session }: { id: string; name: string; session: Session } = $props();

  const place = $derived(session.placeOf(id));
</script>

<span class="toned" data-tone={place}><SeatMark {...session.markOf(id)} small />{name}</span>

<style>
  span {
    display: inline-flex;
    align-items: baseline;
    gap: 0.4rem;
    font: 560 0.875rem/1.5 var(--serif);
  }
</style>
