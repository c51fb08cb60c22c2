<script lang="ts">
  import FilePlus from "@lucide/svelte/icons/file-plus";
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import RemoveButton from "../../components/RemoveButton.svelte";
  import { drops, notices } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { forEvery } from "../../lib/failure";
  import { counted } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import { readOnMount } from "../../lib/state/resource.svelte";

  const { persona }: { persona: string } = $props();

  const texts = readOnMount(() => backend.shelf(persona));
  const changing = new Action();

  function change(work: () => Promise<unknown>) {
    return changing.run(async () => {
      await work().finally(() => texts.load());
    });
  }

  /** Without a path, the user is asked for one. */
  async function add(path?: string) {
    const added = await backend.addToShelf(persona, path);
    for (const notice of added?.notices ?? []) notices.add(notice);
  }

  $effect(() => drops.on((paths) => change(() => forEvery(paths, add))));
</script>

<svelte:window onfocus={() => texts.load()} />

<section class="stack" aria-labelledby="shelf">
  <h2 id="shelf" class="label">Shelf</h2>
  <p class="hint">
    Fitting passages from these texts are put before the speaker, and a quotation found in one is
    marked as verified.
  </p>
  <ErrorNote message={texts.error} retry={() => texts.load()} />
  {#if texts.value?.length}
    <ul class="rows slim">
      {#each texts.value as { title, lines } (title)}
        <li data-testid="shelf-text">
          <span class="title">{title}</span>
          <span class="hint">{counted(lines, "line")}</span>
          <RemoveButton
            compact
            name={title}
            testid="shelf-remove"
            work={() => backend.removeFromShelf(persona, title).then(() => texts.load())}
          >
            Conclave’s copy of the text is deleted. The file that you added it from stays where it
            is.
          </RemoveButton>
        </li>
      {/each}
    </ul>
  {/if}
  <ErrorNote message={changing.error} />
  <div class="cluster dropzone">
    <Button testid="shelf-add" aria-disabled={changing.busy} onclick={() => change(() => add())}>
      <FilePlus /> Add a text…
    </Button>
    <p class="hint">or drop documents or a folder on this window</p>
  </div>
</section>

<style>
  .title {
    font: 0.95rem/1.5 var(--serif);
  }
</style>
