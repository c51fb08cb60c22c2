<script lang="ts">
  import Field from "../../components/Field.svelte";
  import { NUMBERS, type Numbers } from "../../lib/panel";

  let { numbers = $bindable() }: { numbers: Numbers } = $props();
</script>

{#each NUMBERS as { name, label, least, hint } (name)}
  <Field
    {label}
    {hint}
    testid="run-{name}"
    type="number"
    min={least}
    placeholder="Automatic"
    bind:value={numbers[name]}
  />
{/each}
