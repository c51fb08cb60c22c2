<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import SeatMark from "../../components/SeatMark.svelte";
  import { composer, loadPersonas, personas } from "../../lib/app";
  import { ADVOCATE, SIDES } from "../../lib/draft";
  import { marked, ownFirst } from "../../lib/format";

  const able = $derived(ownFirst(personas.value ?? []).filter(({ problem }) => problem === null));
  const taken = $derived(Object.values(composer.draft.sides).map(({ persona }) => persona));
</script>

<ErrorNote message={personas.error} retry={loadPersonas} />
<div class="cards seats" role="group" aria-label="Sides">
  {#each SIDES as side, place (side.id)}
    {const seat = $derived(composer.draft.sides[side.id])}
    <div class="panel stack">
      <label class="label beside" for="side-{side.id}">
        <SeatMark name={side.id} persona={seat.persona} place={seat.persona ? place : -1} />
        {side.name}
      </label>
      <select
        id="side-{side.id}"
        data-testid="side-{side.id}"
        bind:value={composer.draft.sides[side.id].persona}
      >
        <option value={side.usual}>
          {side.usual === ADVOCATE ? "A plain advocate" : "No judge"}
        </option>
        {#each able as persona (persona.id)}
          {const { id, name } = $derived(persona)}
          <option value={id} disabled={id !== seat.persona && taken.includes(id)}>
            {marked(name, persona)}
          </option>
        {/each}
      </select>
      {#each able.filter(({ id }) => id === seat.persona) as { id, line } (id)}<p class="hint">
          {line}
        </p>{/each}
    </div>
  {/each}
</div>

<style>
  .panel {
    align-content: start;
  }
  label {
    gap: 0.55rem;
    font-size: 0.95rem;
  }
</style>
