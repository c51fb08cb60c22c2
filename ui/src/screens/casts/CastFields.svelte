<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import Field from "../../components/Field.svelte";
  import Fold from "../../components/Fold.svelte";
  import TryVoice from "../../components/TryVoice.svelte";
  import { counted } from "../../lib/format";
  import {
    newVoice,
    removeVoice,
    rowsFor,
    VOICE_FIELDS,
    voiceFaults,
    VOICES,
  } from "../../lib/forms";
  import type { CastForm, Sampled } from "../../lib/types";
  import TensionFields from "./TensionFields.svelte";

  interface Props {
    form: CastForm;
    locked: boolean;
    voiceAt: (place: number) => Promise<Sampled>;
  }
  let { form = $bindable(), locked: readonly, voiceAt }: Props = $props();

  let chosen = $state(0);
  let removing = $state(false);
  const place = $derived(Math.min(chosen, form.voices.length - 1));
  const voice = $derived(form.voices[place]);
  const names = $derived(form.voices.map(({ name }, at) => name.trim() || `Voice ${at + 1}`));
</script>

<Field label="Title" testid="cast-title" {readonly} bind:value={form.title} />
<Field
  label="What it is for"
  type="textarea"
  rows={rowsFor(form.about)}
  {readonly}
  bind:value={form.about}
/>
<div class="tabs" role="group" aria-label="Voice on show">
  {#each names as name, at (at)}
    <button
      type="button"
      data-testid="cast-voice"
      data-name={name}
      aria-pressed={at === place}
      onclick={() => (chosen = at)}
    >
      {name}
    </button>
  {/each}
  {#if !readonly && form.voices.length < VOICES.max}
    <Button
      class="apart"
      look="link"
      testid="voice-add"
      onclick={({ detail }) => detail < 2 && (chosen = form.voices.push(newVoice()) - 1)}
    >
      Add a voice
    </Button>
  {/if}
</div>
{#if voice}
  {const faults = $derived(voiceFaults(form, voice))}
  <!-- Each voice has fields of its own, so that an undo cannot bring back another's text. -->
  {#key `${place} of ${names.length}`}
    <div class="panel stack loose">
      <Field
        label="Name"
        testid="voice-name"
        fault={faults.name}
        {readonly}
        bind:value={voice.name}
      />
      <Field label="Role" testid="voice-role" {readonly} bind:value={voice.role} />
      <Field
        label="Adversary"
        type="switch"
        testid="voice-adversary"
        hint={form.voices.some(({ adversary }) => adversary)
          ? "An adversary attacks the premise of the work."
          : "No voice attacks the premise yet, and a review needs one that does."}
        disabled={readonly}
        bind:value={voice.adversary}
      />
      {#each voice.fields as field, index (index)}
        <Field
          label={field.label || "Profile"}
          type="textarea"
          testid="voice-field"
          rows={rowsFor(field.text)}
          placeholder={VOICE_FIELDS[field.label]}
          fault={index === 0 ? faults.profile : undefined}
          {readonly}
          bind:value={field.text}
        />
      {/each}
      <Fold title="Hear it" testid="voice-hear">
        <TryVoice
          sample="My plan is finished, and nobody has objected so far. What should I check before I commit to it?"
          voice={() => voiceAt(place)}
        />
      </Fold>
      {#if !readonly && form.voices.length > VOICES.min}
        <p class="cluster end">
          <Button look="link" testid="voice-remove" onclick={() => (removing = true)}>
            Remove {names[place]}
          </Button>
        </p>
      {/if}
    </div>
  {/key}
{/if}
<Fold title="Tensions" hint={counted(form.tensions.length, "pair")} testid="cast-tensions">
  <TensionFields bind:tensions={form.tensions} {names} {readonly} />
</Fold>
<Fold title="Claims" hint="for a cast that reviews one work" testid="cast-claims">
  <Field
    label="It rests on"
    type="textarea"
    rows={rowsFor(form.claims, 3)}
    hint="The panel tests these claims in every work that it reviews."
    {readonly}
    bind:value={form.claims}
  />
</Fold>
{#if removing}
  <Confirm
    title="Remove {names[place]}?"
    verb="Remove"
    testid="confirm-remove-voice"
    work={() => removeVoice(form, place)}
    onclose={() => (removing = false)}
  >
    Its file and its tensions are deleted when you save the cast.
  </Confirm>
{/if}

<style>
  .tabs {
    column-gap: 1.1rem;
    margin-top: 0.5rem;
  }
  .tabs > :global(.link) {
    color: var(--accent);
  }
</style>
