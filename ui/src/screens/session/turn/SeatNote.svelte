<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import { type Turn } from "../../../lib/transcript";

  const { remark, session }: { remark: Turn; session: Session } = $props();

  const { key, speaker, phase, label } = $derived(remark.place);
</script>

<article {...session.reading.attributesOf(remark)} class="brief">
  <details open={session.reading.marked === key}>
    <summary class="hint">{speaker} · {label ?? phase}</summary>
    <p class="prose">{remark.text.trim()}</p>
  </details>
</article>

<style>
  p {
    padding: 0.25rem 0 0.5rem 1rem;
    font-size: 0.875rem;
  }
</style>
