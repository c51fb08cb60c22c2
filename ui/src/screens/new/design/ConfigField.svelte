<script lang="ts">
  import ActionButton from "../../../components/ActionButton.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { composer, designPlanner as planner } from "../../../lib/app";
  import { backend } from "../../../lib/backend";
  import { Action } from "../../../lib/state/action.svelte";

  const { onmake }: { onmake: () => void } = $props();

  const choosing = new Action();
  const chosen = $derived(composer.design.config);
  const inUse = $derived(chosen || (planner.busy ? null : planner.preview?.config));

  async function toggle() {
    const [path = "", ...others] = chosen ? [] : await backend.chooseFiles();
    if (others.length > 0) throw new Error("Choose one config file only.");
    composer.design.config = path;
    if (path) composer.design.depth = "";
  }
</script>

<section class="stack" aria-labelledby="config">
  <h2 id="config" class="label">
    Config <span class="hint">optional; who takes part, and when they are done</span>
  </h2>
  {#if inUse}<p data-testid="config-path">{inUse}</p>{/if}
  <div class="cluster">
    <!-- One button for both, so that the keyboard's focus outlasts the choice. -->
    <ActionButton
      action={choosing}
      work={toggle}
      testid={chosen ? "clear-config" : "choose-config"}
    >
      {chosen ? "Do not use this file" : "Choose a config file…"}
    </ActionButton>
    <button type="button" class="button" data-testid="make-config" onclick={() => onmake()}>
      {composer.design.unsavedConfig ? "Go on making one…" : "Make one step by step…"}
    </button>
  </div>
  <ErrorNote message={choosing.error} />
</section>
