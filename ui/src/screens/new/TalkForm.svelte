<script lang="ts">
  import { composer } from "../../lib/app";
  import DialogueOptions from "./DialogueOptions.svelte";
  import IntakeQuestions from "./IntakeQuestions.svelte";
  import MoreOptions from "./MoreOptions.svelte";
  import MotionSides from "./MotionSides.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import Table from "./Table.svelte";
  import TalkBegin from "./TalkBegin.svelte";

  const kind = $derived(composer.draft.kind);
</script>

<QuestionFields />
{#if kind === "motion"}<MotionSides />{:else}<Table />{/if}
{#if kind === "dialogue"}<DialogueOptions />{/if}
<div class="stack">
  {#if kind !== "motion"}<IntakeQuestions />{/if}
  <MoreOptions />
</div>
<TalkBegin />
