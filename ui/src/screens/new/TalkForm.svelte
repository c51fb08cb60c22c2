<script lang="ts">
  import { composer, formats, models, sessions } from "../../lib/app";
  import { toRequest } from "../../lib/request";
  import BeginRow from "./BeginRow.svelte";
  import DialogueOptions from "./DialogueOptions.svelte";
  import IntakeQuestions from "./IntakeQuestions.svelte";
  import ModelOffer from "./ModelOffer.svelte";
  import MoreOptions from "./MoreOptions.svelte";
  import MotionSides from "./MotionSides.svelte";
  import PersonaPicker from "./PersonaPicker.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import SeatModels from "./SeatModels.svelte";
  import SuggestedThinkers from "./SuggestedThinkers.svelte";

  const kind = $derived(composer.draft.kind);
</script>

<QuestionFields />
{#if kind === "encounter"}
  <IntakeQuestions />
  <SuggestedThinkers />
{/if}
{#if kind === "motion"}<MotionSides />{:else}<PersonaPicker />{/if}
{#if kind === "dialogue"}<DialogueOptions />{/if}
<ModelOffer />
<SeatModels />
<MoreOptions />
<BeginRow
  create={() => sessions.create(toRequest(composer.draft, models.usual, formats.value ?? []))}
  onbegun={() => composer.clear()}
/>
