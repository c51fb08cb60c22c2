<script lang="ts">
  import type { Snippet } from "svelte";
  import { composer, formats, models, sessions } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { seatsOf } from "../../lib/draft";
  import { afterTyping } from "../../lib/keys";
  import { toRequest } from "../../lib/request";
  import { Resource } from "../../lib/state/resource.svelte";
  import BeginRow from "./BeginRow.svelte";

  const { children }: { children?: Snippet } = $props();

  let row: { forgetFailure: () => void } | undefined;
  const request = () => toRequest(composer.draft, models.usual, formats.value ?? []);

  // A form that is half filled in is no fault yet. Beginning says what it lacks.
  const preview = new Resource(async () => {
    try {
      return await backend.previewSession(request());
    } catch {
      return null;
    }
  });
  $effect(() => {
    row?.forgetFailure();
    return afterTyping(JSON.stringify([composer.draft, models.usual]), () => void preview.load());
  });

  async function create() {
    // The suggested thinkers may not have caught up with the last words typed.
    await composer.consult();
    return sessions.create(request());
  }
</script>

<BeginRow
  bind:this={row}
  preview={preview.value}
  estimating={false}
  seatModels={seatsOf(composer.draft).map(({ model }) => model)}
  {create}
  onbegun={() => composer.clear()}
  {children}
/>
