<script lang="ts">
  import type { HTMLSelectAttributes } from "svelte/elements";
  import { models } from "../lib/app";
  import { modelLabel } from "../lib/format";

  interface Props extends HTMLSelectAttributes {
    /** Null until the user picks one. */
    value: string | null;
    /** What null is called. Without this, it shows as the usual model. */
    unpicked?: string;
  }
  let { value = $bindable(), unpicked, ...rest }: Props = $props();

  const shown = $derived(value ?? (unpicked ? "" : (models.usual ?? "")));
  const groups = $derived(
    Object.entries({
      "On this computer": models.choices.filter(({ server }) => !server),
      "On your servers": models.choices.filter(({ server }) => server),
    }).filter(([, members]) => members.length > 0),
  );
</script>

<select {...rest} bind:value={() => shown, (model: string) => (value = model || null)}>
  {#if unpicked || shown === ""}<option value="">{unpicked ?? "No model yet"}</option>{/if}
  {#if shown !== "" && !models.choices.some(({ model }) => model === shown)}
    <option value={shown}>{models.get(shown)?.title ?? modelLabel(shown)}</option>
  {/if}
  {#each groups as [label, members] (label)}
    <optgroup {label}>
      {#each members as { model, label } (model)}<option value={model}>{label}</option>{/each}
    </optgroup>
  {/each}
</select>
