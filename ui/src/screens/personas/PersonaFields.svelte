<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../../components/Button.svelte";
  import Field from "../../components/Field.svelte";
  import Fold from "../../components/Fold.svelte";
  import { personas } from "../../lib/app";
  import { marked, ownFirst } from "../../lib/format";
  import { personaFaults, rowsFor } from "../../lib/forms";
  import type { PersonaForm, PersonaPart } from "../../lib/types";

  interface Props {
    form: PersonaForm;
    /** Null for a persona that is not yet created. */
    id: string | null;
    locked: boolean;
    /** Whether a save was refused. Until then, a new persona's empty fields are no fault. */
    checked: boolean;
  }
  let { form = $bindable(), id, locked: readonly, checked }: Props = $props();

  const faults = $derived(personaFaults(form));
  const required = $derived(checked || id !== null ? faults : undefined);
  // Found once, so that no field turns into another while its title is typed.
  const [card, holds] = $derived.by(() => {
    const { parts } = form;
    const titled = (wanted: string) => parts.find(({ title }) => title === wanted);
    return untrack(() => ["Card", "Holds"].map(titled));
  });
  const others = $derived(form.parts.filter((part) => part !== card && part !== holds));
  const rivals = $derived(ownFirst(personas.value ?? []).filter((other) => other.id !== id));
  let themes = $derived.by(() => {
    const own = form;
    return untrack(() => own.themes.map((theme) => theme.trim()).join(", "));
  });

  function oppose(rival: string, opposes: boolean) {
    form.opposes = [
      ...form.opposes.filter((other) => other !== rival),
      ...(opposes ? [rival] : []),
    ];
  }
</script>

{#snippet text(part: PersonaPart, label: string, hint: string, testid: string, fault?: string)}
  <Field
    type="textarea"
    rows={rowsFor(part.text, 3)}
    {...{ label, hint, testid, fault, readonly }}
    bind:value={part.text}
  />
{/snippet}

<Field
  label="Name"
  testid="persona-name"
  fault={required?.name}
  {readonly}
  bind:value={form.name}
/>
<Field
  label="In a line"
  type="textarea"
  rows={rowsFor(form.line)}
  hint="Shown when you pick thinkers."
  {readonly}
  bind:value={form.line}
/>
{#if card}
  {@render text(
    card,
    "Who they are",
    "Begin with “You are”. In under a hundred words: what they believe, urge and warn against, and how they talk.",
    "persona-card",
    required?.card,
  )}
{/if}
{#if holds}
  {@render text(
    holds,
    "Their ideas",
    "One to a line. Each turn argues from one of them.",
    "persona-holds",
  )}
{/if}
<Fold
  title="Life and works"
  hint={faults.born || faults.died ? "a year needs mending" : "dates, subjects, works and rivals"}
  testid="persona-life"
>
  <Field
    label="Called"
    hint="How others address them, if not by the whole name."
    {readonly}
    bind:value={form.short_name}
  />
  <Field
    label="Born"
    class="short"
    testid="persona-born"
    hint="The eldest speaks first. A year before the common era has a minus."
    fault={faults.born}
    {readonly}
    bind:value={form.born}
  />
  <Field label="Died" class="short" fault={faults.died} {readonly} bind:value={form.died} />
  <Field label="Dates, as shown" class="short" {readonly} bind:value={form.dates} />
  <Field
    label="Subjects"
    testid="persona-themes"
    hint="With commas between. They are suggested for questions on these."
    {readonly}
    bind:value={() => themes, (typed: string) => (form.themes = (themes = typed).split(","))}
  />
  <Field
    label="Works"
    type="textarea"
    rows={rowsFor(form.works.join("\n"), 2)}
    hint="One to a line. They may cite only these."
    {readonly}
    bind:value={() => form.works.join("\n"), (typed: string) => (form.works = typed.split("\n"))}
  />
  <fieldset disabled={readonly}>
    <legend>Most disagrees with</legend>
    <div class="rivals">
      {#each rivals as rival (rival.id)}
        <label class="beside">
          <input
            type="checkbox"
            data-testid="opposes-{rival.id}"
            bind:checked={
              () => form.opposes.includes(rival.id), (is: boolean) => oppose(rival.id, is)
            }
          />
          {marked(rival.name, rival)}
        </label>
      {/each}
    </div>
  </fieldset>
</Fold>
<Fold title="More about them" hint="which only larger models are told" testid="persona-more">
  {#each others as part, index (index)}
    <div class="part">
      <input
        type="text"
        aria-label="Title of part {index + 1}"
        {readonly}
        bind:value={part.title}
      />
      <textarea
        aria-label="Text of part {index + 1}"
        rows={rowsFor(part.text, 2)}
        {readonly}
        bind:value={part.text}></textarea>
    </div>
  {/each}
  {#if !readonly}
    <p class="cluster">
      <Button
        testid="persona-add-part"
        onclick={() => form.parts.push({ title: "Notes", text: "" })}
      >
        Add a part
      </Button>
      <span class="hint">
        One with no text is dropped. Periods and first words are in the file.
      </span>
    </p>
  {/if}
</Fold>

<style>
  .rivals {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr));
    gap: 0.5rem 1rem;
  }
  .part {
    display: grid;
    grid-template-columns: 8.5rem minmax(0, 1fr);
    align-items: start;
    gap: 0.75rem;
  }
</style>
