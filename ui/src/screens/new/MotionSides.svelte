<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import { composer, loadPersonas, personas } from "../../lib/app";
  import { ADVOCATE, SIDES } from "../../lib/draft";

  const able = $derived((personas.value ?? []).filter(({ problem }) => problem === null));
  const taken = $derived(Object.values(composer.draft.sides).map(({ persona }) => persona));
</script>

<section class="stack" aria-labelledby="sides">
  <h2 id="sides" class="label">Sides</h2>
  <ErrorNote message={personas.error} retry={loadPersonas} />
  {#each SIDES as side (side.id)}
    {const seat = $derived(composer.draft.sides[side.id])}
    <Field label={side.name} hint={able.find(({ id }) => id === seat.persona)?.line}>
      {#snippet control(field)}
        <select
          {...field}
          data-testid="side-{side.id}"
          bind:value={composer.draft.sides[side.id].persona}
        >
          <option value={side.usual}>
            {side.usual === ADVOCATE ? "A plain advocate" : "No judge"}
          </option>
          {#each able as { id, name } (id)}
            <option value={id} disabled={id !== seat.persona && taken.includes(id)}>{name}</option>
          {/each}
        </select>
      {/snippet}
    </Field>
  {/each}
</section>
