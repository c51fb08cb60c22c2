<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import { Action } from "../../lib/state/action.svelte";

  interface Props {
    label: string;
    hint: string;
    /** "folder" or "file". */
    what: string;
    testid: string;
    /** "" means not chosen. */
    path: string;
    choose: () => Promise<string | null>;
  }
  let { label, hint, what, testid, path = $bindable(), choose }: Props = $props();

  const choosing = new Action();
  const verb = $derived(path ? `Use no ${what}` : `Choose a ${what}…`);

  async function toggle() {
    path = path ? "" : ((await choose()) ?? "");
  }
</script>

<Field {label} {hint}>
  {#snippet control(field)}
    <div class="cluster">
      <!-- One button for both, so that the keyboard's focus outlasts the choice. -->
      <button
        {...field}
        type="button"
        class="button"
        data-testid="choose-{testid}"
        aria-label="{label}: {verb}"
        onclick={() => choosing.run(toggle)}
      >
        {verb}
      </button>
      {#if path}<span data-testid={testid}>{path}</span>{/if}
    </div>
    <ErrorNote message={choosing.error} />
  {/snippet}
</Field>
