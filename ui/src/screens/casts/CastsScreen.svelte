<script lang="ts">
  import Button from "../../components/Button.svelte";
  import CastVoices from "../../components/CastVoices.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { casts, drops, navigation, showCast, unsavedCasts } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { forEvery } from "../../lib/failure";
  import { ownFirst, ownMark } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";

  const importing = new Action();

  async function importFolder() {
    const cast = await backend.importCast();
    if (cast) await showCast(cast.id);
  }

  /** This screen stays, to say what became of each. */
  const importAll = (paths: string[]) =>
    forEvery(paths, backend.importCast).finally(() => casts.load());

  $effect(() => drops.on((paths) => importing.run(() => importAll(paths))));
</script>

<Page title="Casts" lead="A cast is a panel of reviewers. Copy one to make it your own.">
  {#snippet actions()}
    <Button
      action={importing}
      work={importFolder}
      testid="cast-import"
      aria-describedby="cast-import-hint"
    >
      Import…
    </Button>
  {/snippet}
  <ErrorNote message={importing.error} />
  <ErrorNote message={casts.error} retry={() => casts.load()} />
  {#if casts.value}
    <ul class="cards" aria-label="Casts">
      {#each ownFirst(casts.value) as { id, title, voices, built_in, problem } (id)}
        <li>
          <Button
            look="choice"
            testid="cast-link-{id}"
            onclick={() => navigation.go({ screen: "cast", id })}
          >
            <span class="label">
              {title}
              <span class="hint">{ownMark({ id, built_in }) || "built in"}</span>
              {#if unsavedCasts.has(id)}<span class="badge accent">Unsaved changes</span>{/if}
            </span>
            {#if problem}
              <span class="bad">It cannot be read: {problem}</span>
            {:else}
              <CastVoices {voices} />
            {/if}
          </Button>
        </li>
      {/each}
    </ul>
  {:else if !casts.error}
    <p class="hint">Loading the casts…</p>
  {/if}
  <p id="cast-import-hint" class="hint">
    A cast to import is a folder with a characters.md and a file for each voice. You can drop it on
    this window.
  </p>
</Page>
