<script lang="ts">
  import type { Snippet } from "svelte";
  import { navigation } from "../lib/app";
  import type { Route } from "../lib/state/navigation.svelte";

  interface Props {
    to: Route;
    current: boolean;
    testid: string;
    /** Shown under the pointer. */
    title?: string;
    children: Snippet;
  }
  const { to, current, testid, title, children }: Props = $props();
</script>

<button
  type="button"
  class="beside"
  data-testid={testid}
  {title}
  aria-current={current ? "page" : undefined}
  onclick={() => navigation.go(to)}
>
  {@render children()}
</button>

<style>
  button {
    position: relative;
    width: 100%;
    min-height: 1.95rem;
    padding: 0.3rem 0.65rem;
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  button:hover {
    background: color-mix(in srgb, var(--wash) 55%, var(--shelf));
  }
  button[aria-current] {
    background: var(--wash);
  }
  button > :global(.lucide) {
    color: var(--muted);
  }
  button[aria-current] > :global(.lucide) {
    color: var(--accent);
  }
</style>
