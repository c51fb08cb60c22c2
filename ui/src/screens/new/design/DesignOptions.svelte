<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import Field from "../../../components/Field.svelte";
  import { composer, designPlanner as planner } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { Action } from "../../../lib/state/action.svelte";
  import { Resource } from "../../../lib/state/resource.svelte";
  import PathField from "../PathField.svelte";

  const { onmake }: { onmake: () => void } = $props();

  const choosing = new Action();
  const own = new Resource(backend.ownConfig);
  const chosen = $derived(composer.design.config);
  const inUse = $derived(chosen || (planner.busy ? null : planner.preview?.config));

  $effect(() => {
    if (!planner.busy) void own.load();
  });

  async function dropOwn() {
    await backend.dropOwnConfig();
    if (chosen === own.value) composer.design.config = "";
    await own.load();
    planner.refresh();
  }

  async function chooseFile() {
    const [path = null, ...others] = await backend.chooseFiles();
    if (others.length > 0) throw new Error("Choose one file only.");
    return path;
  }

  async function toggleConfig() {
    composer.design.config = chosen ? "" : ((await chooseFile()) ?? "");
    if (composer.design.config) composer.design.depth = "";
  }
</script>

<div role="group" aria-label="Config">
  <Field label="Config" hint="Who takes part, and when they are done.">
    {#snippet control(field)}
      {#if inUse}<p data-testid="config-path">{inUse}</p>{/if}
      <div class="cluster">
        <!-- One button for both, so that the keyboard's focus outlasts the choice. -->
        {const verb = $derived(chosen ? "Do not use this file" : "Choose a config file…")}
        <Button
          {...field}
          action={choosing}
          work={toggleConfig}
          testid={chosen ? "clear-config" : "choose-config"}
          aria-label={verb}
        >
          {verb}
        </Button>
        <Button testid="make-config" onclick={() => onmake()}>
          {composer.design.unsavedConfig ? "Go on making one…" : "Make one step by step…"}
        </Button>
        {#if own.value}
          <Button
            action={choosing}
            work={dropOwn}
            testid="drop-own-config"
            title="Its file is renamed, and not deleted"
          >
            Stop using my default
          </Button>
        {/if}
      </div>
      <ErrorNote message={choosing.error} />
    {/snippet}
  </Field>
</div>
<Field
  label="Rounds"
  hint="The most that it may take, whatever the depth or the config says."
  testid="rounds"
  type="number"
  min="1"
  placeholder="Automatic"
  bind:value={composer.design.rounds}
/>
<PathField
  label="Answers"
  hint="Answers given in advance, as text or JSON. A line that ends in “?” is the question for the next."
  what="file"
  testid="answers"
  choose={chooseFile}
  bind:path={composer.design.answers}
/>
