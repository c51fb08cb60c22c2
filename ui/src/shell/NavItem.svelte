<script lang="ts">
  import type { Snippet } from "svelte";
  import { navigation } from "../lib/app";
  import type { Route } from "../lib/state/navigation.svelte";

  interface Props {
    to: Route;
    current: boolean;
    testid: string;
    children: Snippet;
  }
  const { to, current, testid, children }: Props = $props();
</script>

<button
  type="button"
  data-testid={testid}
  aria-current={current ? "page" : undefined}
  onclick={() => navigation.go(to)}
>
  {@render children()}
</button>

<style>
  button {
    display: block;
    width: 100%;
    padding: 0.45rem 0.65rem;
    border-radius: var(--radius);
    outline-offset: -2px;
  }
  button:hover {
    background: var(--paper);
  }
  button[aria-current] {
    background: var(--wash);
  }
</style>
