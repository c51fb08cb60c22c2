<script lang="ts">
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import type { Snippet } from "svelte";
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { drops } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { baseName } from "../../../lib/format";
  import { withPaths } from "../../../lib/panel";
  import { Action } from "../../../lib/state/action.svelte";

  interface Props {
    title: string;
    hint: string;
    /** Begins each test id. */
    name: string;
    paths: string[];
    takesDrops?: boolean;
    /** Stands beside each path. */
    extra?: Snippet<[path: string]>;
  }
  let { title, hint, name, paths = $bindable(), takesDrops = false, extra }: Props = $props();

  const id = $props.id();
  const choosing = new Action();
  let heading: HTMLElement;

  $effect(() =>
    takesDrops ? drops.on((dropped) => (paths = withPaths(paths, dropped))) : undefined,
  );

  async function addFiles() {
    const chosen = await backend.chooseFiles();
    paths = withPaths(paths, chosen);
  }

  async function addFolder() {
    const folder = await backend.chooseFolder();
    if (folder !== null) paths = withPaths(paths, [folder]);
  }

  function remove(path: string) {
    paths = paths.filter((other) => other !== path);
    // The button is about to go, and would take the focus with it.
    heading.focus({ preventScroll: true });
  }
</script>

<section class="stack" aria-labelledby={id}>
  <h2 {id} class="label" tabindex="-1" bind:this={heading}>
    {title} <span class="hint">{hint}</span>
  </h2>
  <div class={["stack", { dropzone: takesDrops }]}>
    {#if paths.length > 0}
      <ul>
        {#each paths as path (path)}
          <li data-testid="{name}-path">
            <span class="name truncate">{baseName(path)}</span>
            <span class="grow hint truncate" title={path}>{path}</span>
            {@render extra?.(path)}
            <Button
              look="link"
              testid="{name}-remove"
              aria-label="Remove {baseName(path)}"
              onclick={() => remove(path)}
            >
              Remove
            </Button>
          </li>
        {/each}
      </ul>
    {/if}
    <div class="cluster">
      <Button action={choosing} work={addFiles} testid="{name}-add-files" aria-describedby={id}>
        <FilePlus /> Add files…
      </Button>
      <Button action={choosing} work={addFolder} testid="{name}-add-folder" aria-describedby={id}>
        <FolderPlus /> Add a folder…
      </Button>
      {#if takesDrops}<p class="hint">or drop them on this window</p>{/if}
    </div>
  </div>
  <ErrorNote message={choosing.error} />
</section>

<style>
  ul {
    max-height: 14rem;
    overflow-y: auto;
  }
  li {
    display: flex;
    align-items: baseline;
    gap: 0.75rem;
    padding: 0.2rem 0.25rem 0.2rem 0;
    font-size: 0.8125rem;
  }
  .name {
    font: 0.95rem/1.5 var(--serif);
  }
</style>
