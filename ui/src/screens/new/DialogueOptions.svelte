<script lang="ts">
  import Field from "../../components/Field.svelte";
  import { composer, personas } from "../../lib/app";
  import { isSolo, periodOf } from "../../lib/draft";

  const ROLES = {
    participate: "Take part: speak between their turns",
    observe: "Observe: listen while they talk",
    moderate: "Moderate: choose who speaks",
    questioner: "Question them: you ask, they answer",
  };
  const MODES = {
    spirit: "Spirit: knows that it is rebuilt from texts",
    historical: "Historical: knows nothing after its death",
    timetravel: "Time travel: meets the present for the first time",
  };

  const draft = $derived(composer.draft);
  const alone = $derived(
    isSolo(draft) ? personas.value?.find(({ id }) => id === draft.seats[0]?.persona) : undefined,
  );

  function holdTo(tag: string) {
    composer.draft.period = alone ? { persona: alone.id, tag } : null;
  }
</script>

<section class="stack" aria-labelledby="manner">
  <h2 id="manner" class="label">How you will talk</h2>
  <Field label="Your role">
    {#snippet control(field)}
      <select {...field} data-testid="role" bind:value={composer.draft.role}>
        {#each Object.entries(ROLES) as [role, name] (role)}<option value={role}>
            {name}
          </option>{/each}
      </select>
    {/snippet}
  </Field>
  {#if alone}
    <Field label="Mode">
      {#snippet control(field)}
        <select {...field} data-testid="persona-mode" bind:value={composer.draft.personaMode}>
          {#each Object.entries(MODES) as [mode, name] (mode)}<option value={mode}>
              {name}
            </option>{/each}
        </select>
      {/snippet}
    </Field>
    {#if alone.periods.length > 0}
      <Field label="Period">
        {#snippet control(field)}
          <select {...field} data-testid="period" bind:value={() => periodOf(draft), holdTo}>
            <option value="">The whole life</option>
            {#each alone.periods as tag, index (index)}<option value={tag}>{tag}</option>{/each}
          </select>
        {/snippet}
      </Field>
    {/if}
  {/if}
</section>
