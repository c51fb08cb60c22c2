<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Action } from "../lib/state/action.svelte";

  interface Props extends HTMLButtonAttributes {
    /** Keeps the failure, for the caller to show. */
    action: Action;
    work: () => Promise<void>;
    testid: string;
  }
  const { action, work, testid, class: look = "button", children, ...rest }: Props = $props();
</script>

<button
  {...rest}
  type="button"
  class={look}
  data-testid={testid}
  aria-disabled={action.busy}
  onclick={() => action.run(work)}
>
  {@render children?.()}
</button>
