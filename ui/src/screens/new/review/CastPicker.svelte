<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { casts, composer } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { baseName, marked, ownFirst } from "../../../lib/format";
  import { castOf, chooseCast } from "../../../lib/review";
  import { Action } from "../../../lib/state/action.svelte";
  import type { CastView } from "../../../lib/types";
  import VoicePicker from "./VoicePicker.svelte";

  const choosing = new Action();
  const review = $derived(composer.review);
  const able = $derived(ownFirst(casts.value ?? []).filter(({ problem }) => problem === null));
  const chosen = $derived(castOf(review, able));
  const listed = $derived(able.find(({ id }) => id === chosen));

  async function chooseFolder() {
    const folder = await backend.chooseFolder();
    if (folder === null) return;
    review.castFolder = folder;
    chooseCast(review, folder);
  }
</script>

{#snippet card(id: string, title: string, voices: CastView["voices"] | null)}
  <Button
    look="choice"
    testid={voices ? `cast-${id}` : "folder-cast"}
    aria-pressed={id === chosen}
    onclick={() => chooseCast(review, id)}
  >
    <span class="label">{title}</span>
    {#if voices}<span class="hint">{voices.map(({ name }) => name).join(", ")}</span>{:else}<span
        class="hint"
      >
        {id}
      </span>{/if}
    {#if id === review.adversaryFor}
      <span class="hint" data-testid="adversary-added">An adversary will join them.</span>
    {/if}
  </Button>
{/snippet}

<section class="stack" aria-labelledby="cast">
  <h2 id="cast" class="label">The cast <span class="hint">who will review it</span></h2>
  <ErrorNote message={casts.error} retry={() => casts.load()} />
  <div class="cards">
    {#each able as cast (cast.id)}{@render card(
        cast.id,
        marked(cast.title, cast),
        cast.voices,
      )}{/each}
    {#if review.castFolder}{@render card(review.castFolder, baseName(review.castFolder), null)}{/if}
  </div>
  {#if listed}<VoicePicker cast={listed} />{/if}
  <p class="hint">
    <Button look="link" action={choosing} work={chooseFolder} testid="choose-cast-folder">
      Use a cast from a folder…
    </Button>
    See who they are, or make your own, under “Casts”.
  </p>
  <ErrorNote message={choosing.error} />
</section>
