<script lang="ts">
  import { counted, formatBytes } from "../../../lib/format";
  import type { FileView, SkippedView } from "../../../lib/types";
  import DocumentDialog from "./DocumentDialog.svelte";

  const { files, skipped }: { files: FileView[]; skipped: SkippedView[] } = $props();

  const AT_A_GLANCE = 6;

  let all = $state(false);
  let opened = $state.raw<FileView | null>(null);
  const most = $derived(all ? Infinity : AT_A_GLANCE);
  const total = $derived(files.reduce((sum, { bytes }) => sum + bytes, 0));
</script>

<p class="hint">
  {#if files.length > 0}
    {counted(files.length, "file")} with {formatBytes(total)} of text. Choose one to see it as they will.
  {:else}
    No files, only what you have written.
  {/if}
  {#if skipped.length > 0}Skipped: {skipped.length.toLocaleString()}.{/if}
</p>
{#if files.length + skipped.length > 0}
  <ul class="panel" aria-label="Files">
    {#each files.slice(0, most) as file, index (index)}
      <li class="ends">
        <button
          type="button"
          class="link"
          data-testid="plan-file"
          aria-haspopup="dialog"
          onclick={() => (opened = file)}
        >
          {file.name}
        </button>
        <span class="size hint">{formatBytes(file.bytes)}</span>
      </li>
    {/each}
    {#each skipped.slice(0, most) as { name, why }, index (index)}
      <li class="ends" data-testid="plan-skipped">
        <span>{name}</span>
        <span class="why hint">Skipped: {why}</span>
      </li>
    {/each}
    {#if Math.max(files.length, skipped.length) > AT_A_GLANCE}
      <li class="ends">
        <button
          type="button"
          class="link hint"
          data-testid="plan-all-files"
          aria-expanded={all}
          onclick={() => (all = !all)}
        >
          {all ? "Show fewer" : `Show all ${(files.length + skipped.length).toLocaleString()}`}
        </button>
      </li>
    {/if}
  </ul>
{/if}
{#if opened}<DocumentDialog file={opened} onclose={() => (opened = null)} />{/if}

<style>
  ul {
    max-height: 26rem;
    padding: 0.5rem 1rem;
    overflow-y: auto;
  }
  li {
    padding-block: 0.15rem;
  }
  button {
    flex: initial;
  }
  .size {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
  .why {
    flex: 1 0 50%;
    text-align: end;
  }
</style>
