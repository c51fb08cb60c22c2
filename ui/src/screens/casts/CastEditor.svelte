<script lang="ts">
  import { untrack } from "svelte";
  import FormOrFile from "../../components/FormOrFile.svelte";
  import { casts, unsavedCasts } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { filesIn, textOf } from "../../lib/cast-files";
  import { castFault } from "../../lib/forms";
  import { Editor } from "../../lib/state/editor.svelte";
  import type { CastFile, CastForm, CastView, Sampled } from "../../lib/types";
  import CastFields from "./CastFields.svelte";
  import CastFiles from "./CastFiles.svelte";

  const { cast }: { cast: CastView } = $props();

  // The user may be on another screen by the time that a reply comes.
  const { id, built_in: locked } = untrack(() => cast);
  const editor = new Editor<CastForm>(id, unsavedCasts, {
    stored: async () => textOf(await backend.castFiles(id)),
    toForm: (text) => backend.castForm(filesIn(text)),
    fromForm: async (form, text) => textOf(await backend.castFrom(form, filesIn(text))),
  });
  const fault = $derived(editor.form ? castFault(editor.form) : undefined);

  async function save() {
    await editor.save((text) => backend.saveCast(id, filesIn(text)));
    await casts.load();
  }

  async function voiceAt(place: number): Promise<Sampled> {
    if (fault) throw new Error(fault);
    return { type: "voice", files: filesIn(await editor.current()), place };
  }
</script>

<FormOrFile
  of="cast"
  {editor}
  problem={cast.problem}
  {fault}
  lockedBecause={locked ? "Built in, so it cannot be changed. Make a copy to edit." : null}
  {save}
>
  {#snippet form()}
    {#if editor.form}<CastFields bind:form={editor.form} {locked} {voiceAt} />{/if}
  {/snippet}
  {#snippet file(text: string)}
    <CastFiles
      files={filesIn(text)}
      {locked}
      onchange={(files: CastFile[]) => editor.edit(textOf(files))}
    />
  {/snippet}
</FormOrFile>
