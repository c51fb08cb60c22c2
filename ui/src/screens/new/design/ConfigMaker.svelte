<script lang="ts">
  import { onMount } from "svelte";
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import Field from "../../../components/Field.svelte";
  import Modal from "../../../components/Modal.svelte";
  import { composer, designPlanner } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { faultIn, STEPS, toConfig } from "../../../lib/config";
  import { Action } from "../../../lib/state/action.svelte";
  import AgentFields from "./AgentFields.svelte";
  import RuleFields from "./RuleFields.svelte";

  const { onclose }: { onclose: () => void } = $props();

  const { design } = composer;
  const opening = new Action();
  const advancing = new Action();
  let index = $state(0);
  let inWorkspace = $state(design.workspace !== "");
  const step = $derived(STEPS[index] ?? STEPS[0]);
  const last = $derived(index === STEPS.length - 1);

  const open = () =>
    opening.run(async () => {
      design.unsavedConfig ??= await backend.defaultConfig();
    });
  onMount(() => void open());

  function back() {
    index = Math.max(0, index - 1);
    advancing.error = null;
  }

  async function advance(close: () => void) {
    const form = design.unsavedConfig;
    if (!form) return;
    const fault = faultIn(form, step);
    if (fault) throw new Error(fault);
    if (!last) {
      index += 1;
      return;
    }
    const path = await backend.saveConfig(inWorkspace ? design.workspace : null, toConfig(form));
    // It is found by itself, unless it is the default and the workspace may have its own.
    design.config = design.workspace && !inWorkspace ? path : "";
    design.depth = "";
    close();
    design.unsavedConfig = null;
    // The path may be the one that was in use, with new contents.
    designPlanner.refresh();
  }

  // The keyboard and screen readers start each step at its top.
  const focus = (heading: HTMLElement) => heading.focus();
</script>

<Modal title="Make a config" wide {onclose}>
  {#snippet children(close: () => void)}
    <ErrorNote message={opening.error} retry={open} />
    {#if design.unsavedConfig}
      {#key step}
        <h3
          class="eyebrow"
          tabindex="-1"
          data-testid="config-step"
          data-step={step}
          {@attach focus}
        >
          Step {index + 1} of {STEPS.length} · {step}
        </h3>
      {/key}
      <div class="step stack loose">
        {#if step === "Agents"}
          <AgentFields bind:agents={design.unsavedConfig.agents} />
        {:else}
          <RuleFields {step} bind:form={design.unsavedConfig} />
        {/if}
        {#if last}
          <Field
            label="Save it"
            hint={inWorkspace
              ? "As debate-config.json. One there that cannot be used is moved aside."
              : "It replaces any default that you saved before, and holds wherever there is no other config."}
          >
            {#snippet control(field)}
              <select {...field} data-testid="config-place" bind:value={inWorkspace}>
                {#if design.workspace}<option value={true}>In this workspace</option>{/if}
                <option value={false}>As my default</option>
              </select>
            {/snippet}
          </Field>
        {/if}
      </div>
    {/if}
    <ErrorNote message={advancing.error} />
    <footer class="cluster">
      <Button testid="config-close" onclick={close}>Close</Button>
      <Button class="apart" testid="config-back" aria-disabled={index === 0} onclick={back}>
        Back
      </Button>
      <Button
        look="primary"
        action={advancing}
        work={() => advance(close)}
        testid={last ? "config-save" : "config-next"}
      >
        {last ? "Save and use it" : "Next"}
      </Button>
    </footer>
  {/snippet}
</Modal>

<style>
  /* Every step has the same room, so that the buttons do not move under the pointer. */
  .step {
    align-content: start;
    height: min(20rem, 100vh - 16rem);
    margin: -0.25rem;
    padding: 0.25rem;
    overflow-y: auto;
  }
</style>
