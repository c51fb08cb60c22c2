<script lang="ts" module>
  import type { Component } from "svelte";

  export interface Item {
    name: string;
    icon: Component;
    testid: string;
    act: () => unknown;
  }
</script>

<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { stepAmong } from "../../lib/roving";

  /** `items` is asked only when the menu opens, since a transcript has hundreds of menus. */
  const { label, testid, items }: { label: string; testid: string; items: () => Item[] } = $props();

  let open = $state(false);
  let upward = $state(false);
  let opener: HTMLElement;

  function close() {
    open = false;
    opener.focus({ preventScroll: true });
  }

  function appear(list: HTMLElement) {
    const bounds = list.closest("[role=region]") ?? document.body;
    const { top, bottom } = opener.getBoundingClientRect();
    const room = bounds.getBoundingClientRect();
    upward = bottom + list.offsetHeight > room.bottom && top - list.offsetHeight > room.top;
    list.querySelector("button")?.focus({ preventScroll: true });

    const away = ({ target }: Event) => {
      if (!(target instanceof Node && list.parentElement?.contains(target))) open = false;
    };
    document.addEventListener("pointerdown", away);
    return () => document.removeEventListener("pointerdown", away);
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    if (stepAmong([...event.currentTarget.querySelectorAll("button")], event)) return;
    if (event.key === "Escape" || event.key === "Tab") close();
  }
</script>

<div class="menu">
  <button
    type="button"
    class="button quiet icon"
    data-testid={testid}
    aria-label={label}
    aria-haspopup="menu"
    aria-expanded={open}
    bind:this={opener}
    onclick={() => (open = !open)}
  >
    <Ellipsis />
  </button>
  {#if open}
    <div
      role="menu"
      tabindex="-1"
      aria-label={label}
      class={["panel", { upward }]}
      {onkeydown}
      {@attach appear}
    >
      {#each items() as item (item.testid)}
        <button
          type="button"
          class="beside"
          role="menuitem"
          tabindex="-1"
          data-testid={item.testid}
          onclick={() => {
            close();
            item.act();
          }}
        >
          <item.icon />
          {item.name}
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .menu {
    position: relative;
    display: flex;
    flex: none;
  }
  [role="menu"] {
    position: absolute;
    top: calc(100% + 0.2rem);
    right: 0;
    z-index: 5;
    display: grid;
    padding: 0.3rem;
    box-shadow: var(--shadow);
    color: var(--ink);
    font: 0.8125rem/1.5 var(--sans);
    white-space: nowrap;
  }
  [role="menu"].upward {
    top: auto;
    bottom: calc(100% + 0.2rem);
  }
  [role="menuitem"] {
    padding: 0.35rem 1.1rem 0.35rem 0.6rem;
    border-radius: 0.3rem;
    outline-offset: -2px;
  }
  [role="menuitem"]:hover {
    background: var(--shelf);
  }
  [role="menuitem"] :global(svg) {
    color: var(--muted);
  }
</style>
