<script lang="ts">
  import Box from "@lucide/svelte/icons/box";
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import FolderPlus from "@lucide/svelte/icons/folder-plus";
  import Button from "../../components/Button.svelte";
  import Empty from "../../components/Empty.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { models } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import type { Action } from "../../lib/state/action.svelte";
  import { Resource } from "../../lib/state/resource.svelte";
  import LocalModel from "./LocalModel.svelte";

  interface Props {
    adding: Action;
    /** What came of the last addition. */
    added: string;
    add: (choose: () => Promise<string[]>) => Promise<void>;
    onbrowse: () => void;
  }
  const { adding, added, add, onbrowse }: Props = $props();

  const local = $derived(
    models.all.filter(
      ({ installed, problem, origin }) => (installed || problem) && origin !== "server",
    ),
  );
  const places = new Resource(backend.modelFolders);
  $effect(() => {
    if (!adding.busy) void places.load();
  });

  function addChosen(choose: () => Promise<string | null>) {
    return add(async () => [await choose()].filter((path) => path !== null));
  }

  async function forget(path: string) {
    await backend.forgetModelFolder(path);
    await models.catalogue.load();
  }
</script>

{#if local.length > 0}
  <ul class="rows" aria-label="Models on this computer">
    {#each local as model (model.name)}<LocalModel {model} />{/each}
  </ul>
{:else}
  <Empty
    icon={Box}
    title="No model yet"
    next="Download one once, and it runs here from then on, with no connection."
  >
    <Button look="primary" onclick={onbrowse}>See which fit</Button>
  </Empty>
{/if}
<section class="stack" aria-labelledby="add-models">
  <h2 id="add-models" class="label">Add your own</h2>
  <p class="hint">
    The models of LM Studio, Ollama, Jan, GPT4All and the Hugging Face cache are found by
    themselves. Files are used where they lie, and a pack from another computer is installed.
  </p>
  <div class="cluster dropzone">
    <Button
      testid="add-model-file"
      aria-disabled={adding.busy}
      onclick={() => addChosen(backend.chooseModelFile)}
    >
      <FilePlus /> GGUF file…
    </Button>
    <Button
      testid="add-model-folder"
      aria-disabled={adding.busy}
      onclick={() => addChosen(backend.chooseFolder)}
    >
      <FolderPlus /> Folder or pack…
    </Button>
    <p class="hint" role="status" data-testid="models-added">
      {adding.busy ? "Working…" : added || "or drop them on this window"}
    </p>
  </div>
  <ErrorNote message={adding.error} />
  <ErrorNote message={places.error} retry={() => places.load()} />
  {#if places.value?.length}
    <ul class="rows slim" aria-label="Places that you have added">
      {#each places.value as path (path)}
        <li>
          <span class="truncate" title={path}>{path}</span>
          <Button
            look="quiet"
            action={adding}
            work={() => forget(path)}
            testid="forget-model-folder"
            title="Nothing is deleted"
            aria-label="Forget {path}"
          >
            Forget
          </Button>
        </li>
      {/each}
    </ul>
  {/if}
</section>
