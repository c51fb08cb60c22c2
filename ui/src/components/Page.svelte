<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import type { Snippet } from "svelte";
  import { navigation } from "../lib/app";
  import type { Place } from "../lib/state/navigation.svelte";
  import ScreenTitle from "./ScreenTitle.svelte";

  interface Props {
    title: string;
    lead?: string;
    /** The list that this page is opened from. */
    back?: Place;
    /** Stands over the title. */
    above?: Snippet;
    /** Stands before the title. */
    emblem?: Snippet;
    actions?: Snippet;
    children: Snippet;
  }
  const { title, lead, back, above, emblem, actions, children }: Props = $props();
</script>

<div class="page">
  <div class="column">
    {@render above?.()}
    {#if back}
      <button
        type="button"
        class="button quiet back"
        data-testid="all-{back}"
        onclick={() => navigation.go({ screen: back })}
      >
        <ChevronLeft /> All {back}
      </button>
    {/if}
    <header class="beside">
      {@render emblem?.()}
      <div class="grow">
        <div class="cluster spread">
          <ScreenTitle>{title}</ScreenTitle>
          {#if actions}<div class="cluster">{@render actions()}</div>{/if}
        </div>
        {#if lead}<p>{lead}</p>{/if}
      </div>
    </header>
    {@render children()}
  </div>
</div>

<style>
  .page {
    --measure: 46rem;
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    /* The focus must not come to rest under a bar that sticks to the bottom. */
    scroll-padding-block: 1rem 6rem;
  }
  .column {
    --foot: 2.5rem;
    container: page / inline-size;
    display: flex;
    flex-direction: column;
    gap: clamp(1.15rem, 3vh, 1.6rem);
    padding-block: clamp(1.25rem, 9vh - 2rem, 3.5rem) var(--foot);
  }
  header {
    gap: 1.1rem;
  }
  .back {
    align-self: start;
    gap: 0.15rem;
    margin: -0.4rem 0 -0.6rem -0.6rem;
    padding-left: 0.3rem;
  }
  p {
    margin-top: 0.25rem;
    color: var(--muted);
    font: 0.95rem/1.5 var(--serif);
  }
</style>
