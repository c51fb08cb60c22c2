<script lang="ts">
  import Button from "../components/Button.svelte";
  import Modal from "../components/Modal.svelte";
  import { commands } from "../lib/app";
  import { keyCaps } from "../lib/keys";
  import { SHORTCUTS } from "../lib/state/commands.svelte";

  const mac = navigator.userAgent.includes("Mac OS");

  let shown = $state(false);
  $effect(() => commands.on("shortcuts", () => (shown = true)));

  // What lies behind a dialog is out of reach of its shortcuts too.
  function press(event: KeyboardEvent) {
    if (!document.querySelector("dialog[open]") && commands.press(event)) event.preventDefault();
  }
</script>

<svelte:window onkeydown={press} />

{#if shown}
  <Modal title="Keyboard shortcuts" wide onclose={() => (shown = false)}>
    {#snippet children(close: () => void)}
      <dl data-testid="shortcuts">
        {#each SHORTCUTS as shortcut (shortcut.command)}
          <div class="beside">
            <dt>{shortcut.does}</dt>
            <dd>
              {#each keyCaps(shortcut, mac) as cap (cap)}<kbd>{cap}</kbd>{/each}
            </dd>
          </div>
        {/each}
      </dl>
      <footer class="cluster spread">
        <p class="hint">Tab moves between controls, and Esc closes a dialog.</p>
        <Button testid="close-shortcuts" onclick={close}>Close</Button>
      </footer>
    {/snippet}
  </Modal>
{/if}

<style>
  dl {
    columns: 15rem 2;
    column-gap: 2rem;
  }
  div {
    justify-content: space-between;
    gap: 1rem;
    padding-block: 0.45rem;
    border-bottom: 1px solid var(--rule);
    break-inside: avoid;
  }
  dd {
    display: flex;
    flex: none;
    gap: 0.2rem;
  }
  kbd {
    min-width: 1.5rem;
    padding-inline: 0.35rem;
    border: 1px solid var(--rule);
    border-bottom-width: 2px;
    border-radius: 0.3rem;
    background: var(--card);
    font: 500 0.75rem/1.3rem var(--sans);
    text-align: center;
  }
</style>
