<script lang="ts">
  import { onMount, type Snippet } from "svelte";
  import { shouldFollow } from "../../lib/follow";

  const { startAtEnd, children }: { startAtEnd: boolean; children: Snippet } = $props();

  let view: HTMLElement;
  let content: HTMLElement;
  let following = $state(true);
  let lastTop = 0;
  let lastHeight = Infinity;

  function track() {
    // A last scroll event can arrive after the view has been removed.
    if (!view?.isConnected) return;
    const { scrollTop, scrollHeight, clientHeight } = view;
    // A view that grows, as when a question is answered, moves up without the reader's doing.
    const grown = Math.max(0, clientHeight - lastHeight);
    following = shouldFollow(
      following,
      scrollTop - lastTop + grown,
      scrollHeight - clientHeight - scrollTop,
    );
    lastTop = scrollTop;
    lastHeight = clientHeight;
  }

  function toEnd() {
    view.scrollTop = view.scrollHeight;
    lastTop = view.scrollTop;
  }

  function jump() {
    following = true;
    toEnd();
    // The button is about to go, and would take the focus with it.
    view.focus({ preventScroll: true });
  }

  onMount(() => {
    following = startAtEnd;
    const observer = new ResizeObserver(() => {
      // The user may have scrolled since the last scroll event.
      track();
      if (following) toEnd();
    });
    observer.observe(view);
    observer.observe(content);
    return () => observer.disconnect();
  });
</script>

<div class="frame">
  <!-- WebKit lets the keyboard scroll only what can take the focus. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="view"
    data-testid="transcript"
    role="region"
    aria-label="Transcript"
    tabindex="0"
    bind:this={view}
    onscroll={track}
  >
    <div class="column" bind:this={content}>{@render children()}</div>
  </div>
  {#if !following}
    <button type="button" class="button" data-testid="jump-to-latest" onclick={jump}>
      Jump to latest
    </button>
  {/if}
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  .view {
    position: absolute;
    inset: 0;
    overflow-y: auto;
    outline-offset: -2px;
  }
  .column {
    padding-block: clamp(1.5rem, 5vh, 3.5rem) 2rem;
  }
  button {
    position: absolute;
    right: 1.5rem;
    bottom: 1rem;
    border-radius: 2rem;
    background: var(--card);
    box-shadow: 0 2px 10px rgb(0 0 0 / 0.16);
    font-size: 0.8125rem;
  }
</style>
