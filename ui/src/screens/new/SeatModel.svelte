<script lang="ts">
  import Field from "../../components/Field.svelte";
  import ModelSelect from "../../components/ModelSelect.svelte";

  let {
    id,
    name,
    value = $bindable(),
  }: { id: string; name: string; value: string | null } = $props();
</script>

<Field label={name}>
  {#snippet control(field)}
    <ModelSelect
      {...field}
      data-testid="seat-model-{id}"
      aria-label="Model for {name}"
      unpicked="The session’s model"
      bind:value
    />
  {/snippet}
</Field>
