<script lang="ts">
  import type { Component } from "svelte";
  import type { HTMLButtonAttributes } from "svelte/elements";
  import type { Action } from "../lib/state/action.svelte";

  interface Props extends HTMLButtonAttributes {
    look?: keyof typeof LOOKS;
    /** Stands in the place of words, so the button needs an `aria-label`. */
    icon?: Component;
    testid?: string;
    /** Runs `work` on a click, and keeps its failure for the caller to show. */
    action?: Action;
    work?: () => Promise<void>;
  }
  const { look = "plain", icon: Icon, testid, action, work, children, ...rest }: Props = $props();

  const LOOKS = {
    plain: "button",
    primary: "button primary",
    quiet: "button quiet",
    small: "button small",
    link: "link",
    choice: "panel choice",
  };
</script>

<!-- A caller's scoped styles do not reach it, so a button with a look of its own is an element. -->
<button
  data-testid={testid}
  aria-disabled={action?.busy}
  onclick={() => work && action?.run(work)}
  {...rest}
  type="button"
  class={[Icon ? "button quiet icon" : LOOKS[look], rest.class]}
>
  {#if Icon}<Icon />{:else}{@render children?.()}{/if}
</button>
