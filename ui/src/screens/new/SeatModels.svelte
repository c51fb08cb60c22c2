<script lang="ts">
  import Field from "../../components/Field.svelte";
  import ModelSelect from "../../components/ModelSelect.svelte";
  import { composer, personas } from "../../lib/app";
  import { seatsOf, SIDES } from "../../lib/draft";
</script>

{#each seatsOf(composer.draft) as seat, place (seat)}
  <!-- Both sides of a motion can be advocates, so its seats go by their side. -->
  {const side = $derived(composer.draft.kind === "motion" ? SIDES[place] : undefined)}
  {const name = $derived(
    side?.name ?? personas.value?.find(({ id }) => id === seat.persona)?.name ?? seat.persona,
  )}
  <Field label={name}>
    {#snippet control(field)}
      <ModelSelect
        {...field}
        data-testid="seat-model-{side?.id ?? seat.persona}"
        aria-label="Model for {name}"
        unpicked="The session’s model"
        bind:value={() => seat.model, (model: string | null) => composer.giveModel(seat, model)}
      />
    {/snippet}
  </Field>
{/each}
