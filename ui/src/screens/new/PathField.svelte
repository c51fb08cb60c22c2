<script lang="ts">
  import Button from "../../components/Button.svelte";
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
      <Button
        {...field}
        testid="choose-{testid}"
        aria-label="{label}: {verb}"
        onclick={() => choosing.run(toggle)}
      >
        {verb}
      </Button>
      {#if path}<span data-testid={testid}>{path}</span>{/if}
    </div>
    <ErrorNote message={choosing.error} />
  {/snippet}
</Field>
