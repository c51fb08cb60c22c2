<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import SaveBar from "../../components/SaveBar.svelte";
  import { casts, unsavedCasts } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { parseFiles, sameFiles } from "../../lib/cast-files";
  import { Action } from "../../lib/state/action.svelte";
  import { readOnMount } from "../../lib/state/resource.svelte";
  import type { CastFile, CastView } from "../../lib/types";
  import CastFiles from "./CastFiles.svelte";

  const { cast }: { cast: CastView } = $props();

  const stored = readOnMount(() => backend.castFiles(cast.id));
  const saving = new Action();
  let saved = $state(false);
  const edited = $derived(parseFiles(unsavedCasts.get(cast.id)));
  const files = $derived(edited ?? stored.value);

  function change(changed: CastFile[]) {
    if (saving.busy) return;
    if (stored.value && sameFiles(changed, stored.value)) unsavedCasts.discard(cast.id);
    else unsavedCasts.set(cast.id, JSON.stringify(changed), JSON.stringify(stored.value));
  }

  async function isOvertaken() {
    await stored.load();
    return unsavedCasts.isOvertaken(cast.id, JSON.stringify(stored.value));
  }

  async function save() {
    // The user may be on another screen by the time that the reply comes.
    const [target, sent] = [cast.id, files];
    if (sent === null) return;
    await backend.saveCast(target, sent);
    await stored.load();
    unsavedCasts.discard(target);
    saved = true;
    await casts.load();
  }

  function discard() {
    unsavedCasts.discard(cast.id);
    saving.error = null;
  }
</script>

<svelte:window onfocus={() => stored.load()} />

<section class="stack" aria-labelledby="cast-files">
  <h2 id="cast-files" class="label">Files</h2>
  <ErrorNote message={stored.error} retry={() => stored.load()} />
  {#if files}
    <CastFiles {files} locked={cast.built_in} onchange={change} />
  {:else if !stored.error}
    <p class="hint">Opening the files…</p>
  {/if}
  <ErrorNote message={saving.error ?? cast.problem} />
  {#if cast.built_in}
    <p class="hint">Built in, so it cannot be changed. Make a copy to edit.</p>
  {:else}
    <SaveBar
      of="cast"
      action={saving}
      due={edited !== null}
      unsaved={unsavedCasts.has(cast.id)}
      {saved}
      {isOvertaken}
      {save}
      ondiscard={discard}
    />
  {/if}
</section>
