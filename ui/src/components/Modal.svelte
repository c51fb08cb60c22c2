<script lang="ts">
  import { onMount, type Snippet } from "svelte";

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    /** `close` hands the focus back to the opener, which merely removing the dialog would not. */
    children: Snippet<[close: () => void]>;
  }
  const { title, wide = false, onclose, children }: Props = $props();

  const id = $props.id();
  let dialog: HTMLDialogElement | null;
  onMount(() => dialog?.showModal());
</script>

<dialog class={{ wide }} aria-labelledby={id} bind:this={dialog} {onclose}>
  <div class="stack loose">
    <h2 {id} class="label">{title}</h2>
    {@render children(() => dialog?.close())}
  </div>
</dialog>

<style>
  dialog {
    width: 28rem;
    padding: 1.25rem 1.5rem;
    border: 1px solid var(--rule);
    border-radius: calc(1.5 * var(--radius));
    background: var(--paper);
    box-shadow: var(--shadow);
    color: var(--ink);
    font: 0.875rem/1.5 var(--sans);
  }
  .wide {
    width: var(--measure);
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 0.4);
  }
</style>
