<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { anchorOf, type Turn } from "../../../lib/transcript";

  const { remark, session }: { remark: Turn; session: Session } = $props();

  const { key, seat, speaker, phase, label } = $derived(remark.place);
  const marked = $derived(session.reading.marked === key);
</script>

<article
  id={anchorOf(key)}
  tabindex="-1"
  data-testid="remark"
  data-seat={seat}
  data-phase={phase}
  data-marked={marked}
  class="brief"
>
  <details open={marked}>
    <summary class="hint">{speaker} · {label ?? phase}</summary>
    <p class="prose">{remark.text.trim()}</p>
  </details>
</article>

<style>
  article {
    padding-left: var(--indent, 2.5rem);
    scroll-margin: 1.5rem;
  }
  p {
    padding: 0.25rem 0 0.5rem 1rem;
    font-size: 0.875rem;
  }
</style>
