<script lang="ts">
  import { onMount, type Snippet } from "svelte";

  const { children }: { children: Snippet } = $props();

  // The keyboard and screen readers follow the user to each new screen.
  let heading: HTMLElement;
  onMount(() => heading.focus({ preventScroll: true }));
</script>

<h1 tabindex="-1" bind:this={heading}>{@render children()}</h1>
