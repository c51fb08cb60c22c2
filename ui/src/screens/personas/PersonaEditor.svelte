<script lang="ts">
  import { untrack } from "svelte";
  import FormOrFile from "../../components/FormOrFile.svelte";
  import TryVoice from "../../components/TryVoice.svelte";
  import { loadPersonas, showPersona, unsavedFiles } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { personaFaults } from "../../lib/forms";
  import { Editor } from "../../lib/state/editor.svelte";
  import type { Sampled } from "../../lib/types";
  import PersonaFields from "./PersonaFields.svelte";

  interface Props {
    /** Null for a persona that is not yet created. */
    id: string | null;
    /** What is wrong with the file as it is stored. */
    problem?: string | null;
    lockedBecause: string | null;
  }
  const { problem = null, lockedBecause, ...given }: Props = $props();

  // The user may be on another screen by the time that a reply comes.
  const id = untrack(() => given.id);
  const editor = new Editor(id, unsavedFiles, {
    stored: () => (id === null ? backend.personaTemplate() : backend.personaSource(id)),
    toForm: backend.personaForm,
    fromForm: backend.personaFrom,
  });
  const locked = $derived(lockedBecause !== null);
  const fault = $derived(
    Object.values(editor.form ? personaFaults(editor.form) : {}).find(Boolean),
  );

  async function save() {
    const persona = await editor.save((source) => backend.savePersona(id, source));
    await (persona.id === id ? loadPersonas() : showPersona(persona.id));
  }

  async function voice(): Promise<Sampled> {
    if (fault) throw new Error(fault);
    return { type: "persona", source: await editor.current() };
  }
</script>

<FormOrFile of="persona" {editor} {problem} {fault} {lockedBecause} {save}>
  {#snippet form()}
    {#if editor.form}
      <PersonaFields bind:form={editor.form} {id} {locked} checked={editor.saving.error !== null} />
    {/if}
  {/snippet}
  {#snippet file(text: string)}
    <textarea
      class="source"
      data-testid="persona-source"
      aria-label="The persona’s file"
      rows="18"
      spellcheck="false"
      readonly={locked}
      bind:value={() => text, (typed: string) => editor.edit(typed)}></textarea>
  {/snippet}
</FormOrFile>
<section class="stack" aria-labelledby="hear">
  <h2 id="hear" class="label">Hear it</h2>
  <TryVoice
    sample="An old friend has asked me for a large loan, and I doubt that I would see it again. Should I lend it?"
    {voice}
  />
</section>
