<script lang="ts">
  import { anchorOf, type Turn } from "../../lib/transcript";

  const { remark }: { remark: Turn } = $props();

  const { key, seat, speaker, phase, label } = $derived(remark.place);
</script>

<article id={anchorOf(key)} tabindex="-1" data-testid="remark" data-seat={seat} data-phase={phase}>
  <details>
    <summary class="hint">{speaker} · {label ?? phase}</summary>
    <p class="prose">{remark.text.trim()}</p>
  </details>
</article>

<style>
  article {
    padding-left: 2.5rem;
  }
  p {
    padding: 0.25rem 0 0.5rem 1rem;
    font-size: 0.875rem;
  }
</style>
