<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** What is inside, in a few words. */
    hint?: string;
    testid: string;
    open?: boolean;
    children: Snippet;
  }
  let { title, hint, testid, open = $bindable(false), children }: Props = $props();
</script>

<details bind:open>
  <summary class="cluster" data-testid={testid}>
    <ChevronRight />
    {title}
    {#if hint}<span class="hint">{hint}</span>{/if}
  </summary>
  <div class="stack">{@render children()}</div>
</details>

<style>
  summary {
    gap: 0 0.35rem;
    border-radius: 0.25rem;
    color: var(--ink);
    font-weight: 500;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  [open] > summary > :global(.lucide) {
    rotate: 90deg;
  }
  .hint {
    margin-left: 0.2rem;
  }
  div {
    gap: 1rem;
    margin-top: 0.9rem;
  }
</style>
