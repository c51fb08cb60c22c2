<script lang="ts">
  import TurnText from "../turn/TurnText.svelte";

  const { options }: { options: string[] } = $props();
</script>

<ol>
  {#each options as text, index (index)}
    <li class="prose" data-testid="option"><TurnText {text} /></li>
  {/each}
</ol>

<style>
  ol {
    padding-left: 1.2rem;
    list-style: decimal;
  }
  li::marker {
    color: var(--muted);
    font: 600 0.8125rem var(--sans);
  }
</style>
