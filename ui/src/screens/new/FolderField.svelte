<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";

  let { out = $bindable() }: { out: string } = $props();

  const choosing = new Action();
  const verb = $derived(out ? "Keep no folder" : "Choose a folder…");

  async function toggle() {
    out = out ? "" : ((await backend.chooseFolder()) ?? "");
  }
</script>

<Field label="Folder" hint="A copy of the transcript there is kept current after every turn.">
  {#snippet control(field)}
    <div class="cluster">
      <!-- One button for both, so that the keyboard's focus outlasts the choice. -->
      <button
        {...field}
        type="button"
        class="button"
        data-testid="choose-folder"
        aria-label={verb}
        onclick={() => choosing.run(toggle)}
      >
        {verb}
      </button>
      {#if out}<span data-testid="out">{out}</span>{/if}
    </div>
    <ErrorNote message={choosing.error} />
  {/snippet}
</Field>
