<script lang="ts">
  import type { Snippet } from "svelte";
  import ScreenTitle from "./ScreenTitle.svelte";

  const { title, lead, children }: { title: string; lead: string; children: Snippet } = $props();
</script>

<div class="page">
  <div class="column stack">
    <header>
      <ScreenTitle>{title}</ScreenTitle>
      {#if lead}<p>{lead}</p>{/if}
    </header>
    {@render children()}
  </div>
</div>

<style>
  .page {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  .column {
    gap: 1.4rem;
    padding-block: clamp(1.5rem, 5vh, 3.5rem) 2.5rem;
  }
  p {
    margin-top: 0.3rem;
    color: var(--muted);
    font: 0.95rem/1.5 var(--serif);
  }
</style>
