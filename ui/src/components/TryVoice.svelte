<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import { models } from "../lib/app";
  import { backend } from "../lib/backend";
  import { wasStopped } from "../lib/failure";
  import { modelLabel } from "../lib/format";
  import { sends } from "../lib/keys";
  import { Action } from "../lib/state/action.svelte";
  import type { Sampled } from "../lib/types";
  import Button from "./Button.svelte";
  import ErrorNote from "./ErrorNote.svelte";
  import Field from "./Field.svelte";
  import ModelSelect from "./ModelSelect.svelte";

  interface Props {
    /** The question that it opens with. */
    sample: string;
    /** The voice as it now stands in its editor. */
    voice: () => Promise<Sampled>;
  }
  const { sample, voice }: Props = $props();

  const asking = new Action();
  let question = $state(untrack(() => sample));
  let picked = $state<string | null>(null);
  let said = $state.raw<{ text: string; model: string } | null>(null);
  let writing = false;

  async function ask() {
    said = null;
    const model = picked ?? models.usual;
    if (model === undefined) throw new Error("A voice needs a model. Get one under “Models”.");
    const sampled = await voice();
    try {
      writing = true;
      said = { text: await backend.sample(sampled, question, model), model };
    } catch (error) {
      if (!wasStopped(error)) throw error;
    } finally {
      writing = false;
    }
  }

  function askOnEnter(event: KeyboardEvent) {
    if (!sends(event)) return;
    event.preventDefault();
    void asking.run(ask);
  }

  const stop = () => void (writing && backend.stopAside());
  onDestroy(stop);
</script>

<div class="stack">
  <Field
    label="A question"
    type="textarea"
    rows={2}
    testid="sample-question"
    onkeydown={askOnEnter}
    bind:value={question}
  />
  {#if models.choices.length > 1}
    <Field label="Answered by">
      {#snippet control(field)}<ModelSelect {...field} bind:value={picked} />{/snippet}
    </Field>
  {/if}
  <div class="cluster">
    <!-- One button for both, so that the keyboard's focus outlasts a stop. -->
    <Button
      testid={asking.busy ? "stop-sample" : "try-voice"}
      onclick={({ detail }) => detail < 2 && (asking.busy ? stop() : asking.run(ask))}
    >
      {asking.busy ? "Stop" : "Try this voice"}
    </Button>
    <p class="hint" role="status">
      {asking.busy
        ? "Answering. This can take a minute…"
        : "Unsaved changes count. Nothing is kept."}
    </p>
  </div>
  <ErrorNote message={asking.error} />
  <div aria-live="polite">
    {#if said}
      <div class="callout stack tight">
        <blockquote class="prose" data-testid="sample">{said.text}</blockquote>
        <p class="hint">{modelLabel(said.model)}</p>
      </div>
    {/if}
  </div>
</div>
