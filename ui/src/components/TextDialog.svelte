<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Resource } from "../lib/state/resource.svelte";
  import Button from "./Button.svelte";
  import ErrorNote from "./ErrorNote.svelte";
  import Modal from "./Modal.svelte";

  interface Props {
    title: string;
    /** The text's test id. */
    name: string;
    /** If there is one, the children are shown once it has its value. */
    source?: Resource<unknown>;
    note: string;
    onclose: () => void;
    children: Snippet;
  }
  const { title, name, source, note, onclose, children: text }: Props = $props();
</script>

<Modal {title} wide {onclose}>
  {#snippet children(close: () => void)}
    <ErrorNote message={source?.error} retry={() => source?.load()} />
    {#if !source || source.value !== null}
      <!-- WebKit lets the keyboard scroll only what can take the focus. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="panel prose" role="region" aria-label="Text" tabindex="0" data-testid={name}>
        {@render text()}
      </div>
    {:else if !source.error}
      <p class="hint">Opening the text…</p>
    {/if}
    <footer class="cluster spread">
      <p class="hint">{note}</p>
      <Button testid="close-{name}" onclick={close}>Close</Button>
    </footer>
  {/snippet}
</Modal>

<style>
  .panel {
    max-height: 55vh;
    overflow-y: auto;
  }
</style>
