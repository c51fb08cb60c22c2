<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import ModelSelect from "../../components/ModelSelect.svelte";
  import { drafter, models, unsavedFiles } from "../../lib/app";

  let asking = $state(false);
  const ready = $derived(drafter.name.trim() !== "" && drafter.description.trim() !== "");

  function draft() {
    void drafter.draft(models.usual);
  }

  function press() {
    if (drafter.busy) void drafter.stop();
    else if (ready && unsavedFiles.has(null)) asking = true;
    else if (ready) draft();
  }
</script>

<section class="stack" aria-labelledby="drafting">
  <h2 id="drafting" class="label">Draft from a description <span class="hint">optional</span></h2>
  <Field label="Whom to draft" testid="draft-name" bind:value={drafter.name} />
  <Field
    label="Description"
    type="textarea"
    testid="draft-description"
    rows={2}
    placeholder="Who they are, what they believe, how they talk"
    bind:value={drafter.description}
  />
  {#if models.choices.length > 1}
    <Field label="Model">
      {#snippet control(field)}
        <ModelSelect {...field} data-testid="draft-model" bind:value={drafter.model} />
      {/snippet}
    </Field>
  {/if}
  <div class="cluster">
    <!-- One button for both, so that the keyboard's focus outlasts a stop. -->
    <Button
      testid={drafter.busy ? "stop-draft" : "persona-draft"}
      aria-disabled={!drafter.busy && !ready}
      onclick={press}
    >
      {drafter.busy ? "Stop" : "Draft it"}
    </Button>
    <p class="hint" role="status">
      {drafter.busy
        ? "Writing. This can take a minute…"
        : "Read a draft before you save it: models make things up."}
    </p>
  </div>
  <ErrorNote message={drafter.error} />
</section>
{#if asking}
  <Confirm
    title="Replace the unsaved persona?"
    verb="Replace"
    testid="confirm-draft"
    work={draft}
    onclose={() => (asking = false)}
  >
    The draft will take the place of what you have filled in.
  </Confirm>
{/if}
