<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import { composer, notices } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";

  const loading = new Action();

  async function load() {
    const chosen = await backend.chooseDocument();
    if (chosen) composer.draft.passage = chosen.text;
    if (chosen?.notice) notices.add(chosen.notice);
  }
</script>

<Field label="Passage">
  {#snippet control(field)}
    <textarea
      {...field}
      data-testid="passage"
      rows="3"
      placeholder="A text for the thinkers to comment on. Type it, or drop a file on this window."
      bind:value={composer.draft.passage}></textarea>
    <p>
      <Button look="link" testid="load-passage" onclick={() => loading.run(load)}>
        {composer.draft.passage.trim() ? "Replace it with a file…" : "Load a file…"}
      </Button>
    </p>
    <ErrorNote message={loading.error} />
  {/snippet}
</Field>
