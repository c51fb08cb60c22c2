<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { onMount, type Snippet } from "svelte";
  import { bookmarkOf, returnTo } from "../../lib/bookmark";
  import { afterPush, afterScroll, pushOf, type Hand, type Position } from "../../lib/follow";
  import { REVEALED } from "../../lib/reveal";
  import type { Reading } from "../../lib/state/reading.svelte";

  interface Props {
    reading: Reading;
    /** Whether the text may still grow. */
    live: boolean;
    children: Snippet;
  }
  const { reading, live, children }: Props = $props();

  /** Controls that take keys, the wheel and the pointer for themselves. */
  const SELF_CONTAINED = "dialog, [role=menu], input, select, textarea";

  let view: HTMLElement;
  let content: HTMLElement;
  let hand: Hand = null;
  let lastTop = 0;
  let lastHeight = 0;

  const within = ({ target }: Event, selector: string) =>
    target instanceof Element && target.closest(selector) !== null;

  function position(): Position {
    const { scrollTop, scrollHeight, clientHeight } = view;
    return { above: scrollTop, below: scrollHeight - clientHeight - scrollTop };
  }

  function note() {
    lastTop = view.scrollTop;
    lastHeight = view.scrollHeight;
  }

  /** After a change of layout: to the end, or back to what the reader had in view. */
  function keepPlace() {
    if (!reading.following) {
      if (reading.bookmark) returnTo(view, reading.bookmark);
      else view.scrollTop = 0;
    } else if (hand !== "holding") {
      view.scrollTop = view.scrollHeight;
    }
    note();
  }

  function mark() {
    reading.bookmark = reading.following ? null : bookmarkOf(view);
    note();
  }

  function onscroll() {
    // A last scroll event can arrive after the view has been removed.
    if (!view?.isConnected || view.scrollTop === lastTop) return;
    const at = position();
    // A text that shrinks drags the position along, and `keepPlace` is about to undo that.
    if (view.scrollHeight < lastHeight && at.below < 1) return;
    reading.following = afterScroll(reading.following, hand, at.above - lastTop, at);
    mark();
  }

  function push(event: Event, way: "up" | "down" | null) {
    if (!way || event.defaultPrevented || within(event, SELF_CONTAINED)) return;
    hand = way;
    reading.following = afterPush(reading.following, way, position());
    mark();
  }

  function hold(event: Event) {
    if (!within(event, SELF_CONTAINED)) hand = "holding";
  }

  function release() {
    if (hand !== "holding") return;
    // The last of a drag may not have been announced yet.
    onscroll();
    hand = null;
    if (reading.following) keepPlace();
  }

  /** The reader has turned to something in the text. */
  function attend() {
    hand = null;
    reading.following = false;
    mark();
  }

  function jump() {
    reading.following = true;
    // The button is about to go, and would take the focus with it.
    view.focus({ preventScroll: true });
  }

  $effect(() => {
    void reading.following;
    if (reading.following || !reading.bookmark) keepPlace();
  });

  onMount(() => {
    const observer = new ResizeObserver(() => {
      // The reader may have scrolled since the last scroll event.
      onscroll();
      keepPlace();
    });
    observer.observe(view);
    observer.observe(content);
    view.addEventListener(REVEALED, attend);
    return () => observer.disconnect();
  });
</script>

<svelte:window
  onmouseup={release}
  onmousemove={({ buttons }) => buttons === 0 && release()}
  ontouchend={release}
  ontouchcancel={release}
  onblur={release}
/>

<div class="frame">
  <!-- WebKit lets the keyboard scroll only what can take the focus. The handlers only watch. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class="view"
    data-testid="transcript"
    role="region"
    aria-label="Transcript"
    tabindex="0"
    bind:this={view}
    {onscroll}
    onwheel={(event) => push(event, event.deltaY < 0 ? "up" : event.deltaY > 0 ? "down" : null)}
    onkeydown={(event) => {
      if (event.key !== " " || !within(event, "button, summary")) push(event, pushOf(event));
    }}
    onmousedown={hold}
    ontouchstart={hold}
    onkeyup={(event) => event.key === "Tab" && event.target !== view && lastTop > 0 && attend()}
    onclickcapture={(event) => within(event, "summary, [aria-expanded]") && lastTop > 0 && attend()}
  >
    <div class="column" bind:this={content}>{@render children()}</div>
  </div>
  {#if live && !reading.following}
    <button type="button" class="button" data-testid="jump-to-latest" onclick={jump}>
      <ArrowDown /> Jump to latest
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
    overflow: hidden auto;
    overflow-anchor: none;
    outline-offset: -2px;
    container-type: inline-size;
  }
  .column {
    padding-block: clamp(1.25rem, 4vh, 3rem) 1.5rem;
  }
  /* What the reader was led to. */
  .view :global([data-marked="true"]) {
    border-radius: 0.2rem;
    outline: none;
    background: var(--accent-wash);
    box-shadow: 0 0 0 0.6rem var(--accent-wash);
  }
  button {
    position: absolute;
    right: 1.5rem;
    bottom: 0.85rem;
    border-color: var(--rule);
    border-radius: 2rem;
    background: var(--card);
    box-shadow: var(--shadow);
    font-size: 0.8125rem;
  }
</style>
