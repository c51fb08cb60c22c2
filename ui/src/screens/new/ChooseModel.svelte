<script lang="ts">
  import { drops, models, setDefaultModel } from "../../lib/app";
  import { Action } from "../../lib/state/action.svelte";
  import type { ModelView } from "../../lib/types";
  import Button from "../../components/Button.svelte";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Fold from "../../components/Fold.svelte";
  import ModelCard from "../../components/ModelCard.svelte";

  /** The model may still be downloading when `onchosen` is called. */
  const { onchosen }: { onchosen: (name: string) => void } = $props();

  const { catalogue } = models;
  const choosing = new Action();
  const first = $derived(
    models.all.filter((model) => model.recommended || model.partial_bytes > 0),
  );
  const here = $derived(models.usable.filter((model) => !first.includes(model)));
  const others = $derived(models.all.filter((model) => !model.installed && !first.includes(model)));

  async function use(name: string | null | undefined) {
    if (!name) return;
    await setDefaultModel(name);
    onchosen(name);
  }

  $effect(() => drops.on((paths) => choosing.run(async () => use((await models.add(paths))[0]))));
</script>

{#snippet list(label: string, members: ModelView[])}
  <ul class="rows" aria-label={label}>
    {#each members as model (model.name)}
      {const { name, title, recommended } = $derived(model)}
      <ModelCard {model}>
        {#snippet actions()}
          {#if model.installed}
            <Button
              look={recommended ? "primary" : "plain"}
              action={choosing}
              work={() => use(name)}
              testid="use-model-{name}"
              aria-label="Use this one: {title}"
            >
              Use this one
            </Button>
          {:else}
            <DownloadButton {name} {title} primary={recommended} onbegun={onchosen} />
          {/if}
        {/snippet}
        <DownloadState {name} {title} />
      </ModelCard>
    {/each}
  </ul>
{/snippet}

<ErrorNote message={catalogue.error} retry={() => catalogue.load()} />
{#if first.length > 0}{@render list("Recommended", first)}{/if}
{#if here.length > 0}
  <section class="stack" aria-labelledby="already-here">
    <h2 id="already-here" class="eyebrow">Or one that you have already</h2>
    {@render list("Your models", here)}
  </section>
{/if}
{#if others.length > 0}
  <Fold title="Other models" hint="smaller and quicker, or larger and wiser" testid="other-models">
    {@render list("Other models", others)}
  </Fold>
{/if}
<p class="hint">
  Have a GGUF file, or a pack from another computer? Drop it on this window, or
  <Button
    look="link"
    action={choosing}
    work={async () => use(await models.chooseFile())}
    testid="model-file"
  >
    choose a file…
  </Button>
</p>
<ErrorNote message={choosing.error} />
