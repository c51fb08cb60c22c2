<script lang="ts">
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import RemoveButton from "../../components/RemoveButton.svelte";
  import { casts, navigation, showCast, unsavedCasts } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { marked } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import CastEditor from "./CastEditor.svelte";

  const { id }: { id: string } = $props();

  const copying = new Action();
  const cast = $derived(casts.value?.find((other) => other.id === id));

  async function copy() {
    const made = await backend.saveCast(null, await backend.castFiles(id));
    await showCast(made.id);
  }

  async function remove() {
    const target = id;
    await backend.removeCast(target);
    unsavedCasts.discard(target);
    navigation.go({ screen: "casts" });
    await casts.load();
  }
</script>

<Page
  back="casts"
  title={cast ? marked(cast.title, cast) : "No such cast"}
  lead={cast ? "" : (casts.error ?? "It has been removed.")}
>
  {#snippet actions()}
    {#if cast}
      <Button action={copying} work={copy} testid="cast-copy">Make a copy</Button>
      {#if !cast.built_in}
        <RemoveButton name={cast.title} testid="cast-remove" work={remove}>
          All of this cast’s files are deleted. This cannot be undone.
        </RemoveButton>
      {/if}
    {/if}
  {/snippet}
  <ErrorNote message={copying.error} />
  {#if cast}
    <CastEditor {cast} />
  {/if}
</Page>
