<script lang="ts">
  import { onMount } from "svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { backend } from "../../lib/backend";
  import { counted } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import { Resource } from "../../lib/state/resource.svelte";

  const { persona }: { persona: string } = $props();

  const texts = new Resource(() => backend.shelf(persona));
  const changing = new Action();
  onMount(() => void texts.load());

  function change(work: () => Promise<unknown>) {
    return changing.run(async () => {
      await work();
      await texts.load();
    });
  }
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
    <ul class="stack">
      {#each texts.value as { title, lines } (title)}
        <li class="panel cluster" data-testid="shelf-text">
          <span class="title">{title}</span>
          <span class="hint">{counted(lines, "line")}</span>
          <button
            type="button"
            class="link"
            data-testid="shelf-remove"
            aria-label="Remove {title}"
            onclick={() => change(() => backend.removeFromShelf(persona, title))}
          >
            Remove
          </button>
        </li>
      {/each}
    </ul>
  {/if}
  <ErrorNote message={changing.error} />
  <p>
    <button
      type="button"
      class="button"
      data-testid="shelf-add"
      aria-disabled={changing.busy}
      onclick={() => change(() => backend.addToShelf(persona))}
    >
      Add a text…
    </button>
  </p>
</section>

<style>
  li {
    column-gap: 1rem;
    padding-block: 0.55rem;
  }
  .title {
    flex: 1;
    font: 0.95rem/1.5 var(--serif);
  }
</style>
