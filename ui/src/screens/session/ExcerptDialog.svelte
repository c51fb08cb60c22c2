<script lang="ts">
  import { onMount } from "svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Modal from "../../components/Modal.svelte";
  import { backend } from "../../lib/backend";
  import { Resource } from "../../lib/state/resource.svelte";
  import type { CitationView } from "../../lib/types";

  const { citation, onclose }: { citation: CitationView; onclose: () => void } = $props();

  const excerpt = new Resource(() => backend.excerpt(citation));
  onMount(() => void excerpt.load());

  function reveal(mark: HTMLElement) {
    mark.scrollIntoView({ block: "center" });
  }
</script>

<Modal title={citation.title} wide {onclose}>
  {#snippet children(close: () => void)}
    <ErrorNote message={excerpt.error} retry={() => excerpt.load()} />
    {#if excerpt.value}
      {const { before, quote, after } = $derived(excerpt.value)}
      <!-- WebKit lets the keyboard scroll only what can take the focus. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="panel" role="region" aria-label="Excerpt" tabindex="0" data-testid="excerpt">
        {before}<mark {@attach reveal}>{quote}</mark>{after}
      </div>
    {:else if !excerpt.error}
      <p class="hint">Finding the place…</p>
    {/if}
    <footer class="cluster">
      <p class="hint">The quotation was found at line {citation.line} of this text.</p>
      <button type="button" class="button" data-testid="close-excerpt" onclick={close}>
        Close
      </button>
    </footer>
  {/snippet}
</Modal>

<style>
  .panel {
    max-height: 55vh;
    overflow-y: auto;
    font: 0.95rem/1.65 var(--serif);
    white-space: pre-wrap;
  }
  mark {
    background: var(--highlight);
    color: inherit;
  }
  footer {
    justify-content: space-between;
  }
</style>
