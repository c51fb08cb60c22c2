<script lang="ts">
  import { composer } from "../../lib/app";
  import DialogueOptions from "./DialogueOptions.svelte";
  import MoreOptions from "./MoreOptions.svelte";
  import MotionSides from "./MotionSides.svelte";
  import PathList from "./panel/PathList.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import Table from "./Table.svelte";
  import TalkBegin from "./TalkBegin.svelte";
  import TellMore from "./TellMore.svelte";

  const kind = $derived(composer.draft.kind);
</script>

<QuestionFields />
{#if kind === "motion"}
  <MotionSides />
  <PathList
    title="Sources"
    hint="optional; the sides argue from them, and quotations are checked"
    name="sources"
    takesDrops
    bind:paths={composer.draft.sources}
  />
{:else}
  <Table />
{/if}
{#if kind === "dialogue"}<DialogueOptions />{/if}
<div class="stack">
  {#if kind !== "motion"}<TellMore />{/if}
  <MoreOptions />
</div>
<TalkBegin />
