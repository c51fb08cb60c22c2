<script lang="ts">
  import ActionButton from "../../components/ActionButton.svelte";
  import CastVoices from "../../components/CastVoices.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { casts, navigation, showCast, unsavedCasts } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { Action } from "../../lib/state/action.svelte";
  import CastEditor from "./CastEditor.svelte";

  const { id }: { id: string } = $props();

  const copying = new Action();
  let asking = $state(false);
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
  title={cast?.title ?? "No such cast"}
  lead={cast ? "" : (casts.error ?? "It has been removed.")}
>
  {#snippet actions()}
    {#if cast}
      <ActionButton action={copying} work={copy} testid="cast-copy">Make a copy</ActionButton>
      {#if !cast.built_in}
        <button
          type="button"
          class="button"
          data-testid="cast-remove"
          onclick={() => (asking = true)}
        >
          Remove
        </button>
      {/if}
    {/if}
  {/snippet}
  <ErrorNote message={copying.error} />
  {#if cast}
    {#if cast.voices.length > 0}
      <p class="panel" data-testid="cast-voices"><CastVoices voices={cast.voices} /></p>
    {/if}
    <CastEditor {cast} />
  {/if}
</Page>
{#if asking}
  <Confirm
    title="Remove {cast?.title}?"
    verb="Remove"
    testid="confirm-remove"
    work={remove}
    onclose={() => (asking = false)}
  >
    All of this cast’s files are deleted. This cannot be undone.
  </Confirm>
{/if}
