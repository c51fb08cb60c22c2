<script lang="ts">
  import ActionButton from "../../../components/ActionButton.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import Field from "../../../components/Field.svelte";
  import { models } from "../../../lib/app";
  import { isUsual, NUMBERS, type RunDraft } from "../../../lib/panel";
  import { Action } from "../../../lib/state/action.svelte";
  import type { SeatView } from "../../../lib/types";
  import FolderField from "../FolderField.svelte";

  interface Props {
    run: RunDraft;
    seats: SeatView[];
    /** What the user would be asked. */
    questions: string;
  }
  let { run = $bindable(), seats, questions }: Props = $props();

  const choosing = new Action();
  // A changed setting is not hidden from a user who comes back to the draft.
  let open = $state(!isUsual(run));

  async function chooseFile() {
    const path = await models.chooseFile();
    if (path !== null) run.model = path;
  }
</script>

{#snippet choices()}
  {#each models.choices as { model, label } (model)}<option value={model}>{label}</option>{/each}
{/snippet}

{#if models.usual}
  <Field label="Model">
    {#snippet control(field)}
      <div class="cluster">
        <select
          {...field}
          data-testid="model"
          bind:value={() => run.model ?? models.usual ?? "", (model: string) => (run.model = model)}
        >
          {@render choices()}
        </select>
        <ActionButton action={choosing} work={chooseFile} testid="model-file">
          GGUF file…
        </ActionButton>
      </div>
      <ErrorNote message={choosing.error} />
    {/snippet}
  </Field>
{/if}
<details bind:open>
  <summary data-testid="more-options">More options</summary>
  <div class="options stack">
    {#each seats as { id, name } (id)}
      <Field label={name}>
        {#snippet control(field)}
          <select
            {...field}
            data-testid="seat-model-{id}"
            aria-label="Model for {name}"
            bind:value={
              () => run.seatModels[id] ?? "", (model: string) => (run.seatModels[id] = model)
            }
          >
            <option value="">The model above</option>
            {@render choices()}
          </select>
        {/snippet}
      </Field>
    {/each}
    <Field label="Ask me" hint={questions}>
      {#snippet control(field)}
        <input {...field} data-testid="questions" type="checkbox" bind:checked={run.questions} />
      {/snippet}
    </Field>
    {#each NUMBERS as { name, label, least, hint } (name)}
      <Field {label} {hint}>
        {#snippet control(field)}
          <input
            {...field}
            data-testid="run-{name}"
            type="number"
            min={least}
            placeholder="Automatic"
            bind:value={run[name]}
          />
        {/snippet}
      </Field>
    {/each}
    <FolderField bind:out={run.out} />
  </div>
</details>

<style>
  .cluster select {
    flex: 1;
    min-width: 0;
  }
  .options {
    gap: 0.9rem;
    margin-top: 0.8rem;
  }
  [type="number"] {
    width: 9rem;
  }
  [type="checkbox"] {
    margin-top: 0.6rem;
  }
</style>
