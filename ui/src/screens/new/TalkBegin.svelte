<script lang="ts">
  import type { Snippet } from "svelte";
  import { composer, formats, models, sessions } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { seatsOf } from "../../lib/draft";
  import { failureOf } from "../../lib/failure";
  import { afterTyping } from "../../lib/keys";
  import { toRequest } from "../../lib/request";
  import { Resource } from "../../lib/state/resource.svelte";
  import type { Failure, Preview } from "../../lib/types";
  import BeginRow from "./BeginRow.svelte";
  import ShareNotes from "./ShareNotes.svelte";

  const { children }: { children?: Snippet } = $props();

  let row: { forgetFailure: () => void } | undefined;
  const request = () => toRequest(composer.draft, models.usual, formats.value ?? [], models.all);

  const plan = new Resource<{ preview?: Preview; failure?: Failure }>(async () => {
    try {
      return { preview: await backend.previewSession(request()) };
    } catch (error) {
      return { failure: failureOf(error) };
    }
  });
  // A form that is half filled in is no fault yet, and beginning says what it lacks. Only a note on
  // where to find help cannot wait, if the form does not have it already.
  const refusal = $derived(
    plan.value?.failure?.care && !composer.intake.value?.care ? plan.value.failure : null,
  );
  $effect(() => {
    row?.forgetFailure();
    return afterTyping(JSON.stringify([composer.draft, models.usual]), () => void plan.load());
  });

  async function create() {
    // The suggested thinkers may not have caught up with the last words typed.
    await composer.consult();
    return sessions.create(request());
  }
</script>

<BeginRow
  bind:this={row}
  preview={plan.value?.preview ?? null}
  estimating={false}
  {refusal}
  seatModels={seatsOf(composer.draft).map(({ model }) => model)}
  {create}
  onbegun={() => composer.clear()}
  {children}
>
  {#snippet consent()}<ShareNotes />{/snippet}
</BeginRow>
