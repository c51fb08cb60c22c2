<script lang="ts" generics="Value">
  import type { Snippet } from "svelte";
  import type { HTMLAttributes, HTMLInputAttributes } from "svelte/elements";

  type Limits = Pick<
    HTMLInputAttributes,
    "min" | "max" | "step" | "autocomplete" | "readonly" | "disabled"
  >;
  interface Props extends HTMLAttributes<HTMLElement>, Limits {
    label: string;
    hint?: string;
    /** What is wrong with the value. It takes the hint's place. */
    fault?: string;
    testid?: string;
    type?: "text" | "password" | "number" | "date" | "switch" | "textarea";
    rows?: number;
    value?: Value;
    /** Makes it a select. Each is a value and its name. */
    options?: (readonly [Value, string])[];
    /** Any other control. Spread the argument on it: it ties the label and the hint to it. */
    control?: Snippet<[typeof ties]>;
  }
  let {
    label,
    hint,
    fault,
    testid,
    type = "text",
    value = $bindable(),
    options,
    control,
    ...rest
  }: Props = $props();

  const id = $props.id();
  const ties = $derived({
    id,
    "aria-describedby": (fault ?? hint) ? `${id}-hint` : undefined,
    "aria-invalid": fault ? true : undefined,
  });
  const own = $derived({ ...ties, "data-testid": testid, ...rest });
</script>

<div class="field">
  <label for={id}>{label}</label>
  <div class="stack">
    {#if control}
      {@render control(ties)}
    {:else if options}
      <select {...own} bind:value>
        {#each options as [choice, name], index (index)}
          <option value={choice}>{name}</option>
        {/each}
      </select>
    {:else if type === "textarea"}
      <textarea {...own} bind:value></textarea>
    {:else if type === "switch"}
      <input {...own} type="checkbox" role="switch" bind:checked={value as boolean} />
    {:else}
      <input {...own} {type} bind:value />
    {/if}
    {#if fault ?? hint}<p id="{id}-hint" class={["hint", { bad: fault }]}>{fault ?? hint}</p>{/if}
  </div>
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: 8.5rem minmax(0, 1fr);
    align-items: start;
    gap: 0.75rem;
  }
  label {
    padding-top: calc(0.4rem + 1px);
  }
  .stack {
    gap: 0.3rem;
  }
  .stack > :global([type="checkbox"]) {
    margin-top: 0.45rem;
  }
  .stack > :global([type="number"]) {
    width: 8.5rem;
  }
  .short {
    width: 12rem;
  }
  @container page (width < 26rem) {
    .field {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.25rem;
    }
  }
</style>
