<script lang="ts">
  import { composer, personas } from "../../lib/app";
  import { seatsOf, SIDES } from "../../lib/draft";
  import SeatModel from "./SeatModel.svelte";
</script>

{#each seatsOf(composer.draft) as seat, place (seat)}
  <!-- Both sides of a motion can be advocates, so its seats go by their side. -->
  {const side = $derived(composer.draft.kind === "motion" ? SIDES[place] : undefined)}
  {const name = $derived(
    side?.name ?? personas.value?.find(({ id }) => id === seat.persona)?.name ?? seat.persona,
  )}
  <SeatModel
    id={side?.id ?? seat.persona}
    {name}
    bind:value={() => seat.model, (model: string | null) => composer.giveModel(seat, model)}
  />
{/each}
