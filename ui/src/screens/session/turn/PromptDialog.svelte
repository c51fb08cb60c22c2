<script lang="ts">
  import TextDialog from "../../../components/TextDialog.svelte";
  import { counted, modelLabel } from "../../../lib/format";
  import type { TurnView } from "../../../lib/types";

  const { turn, onclose }: { turn: TurnView; onclose: () => void } = $props();

  const reader = $derived(modelLabel(turn.model) + (turn.server ? ` at ${turn.server}` : ""));
</script>

<TextDialog
  title="What {turn.speaker} saw"
  name="prompt"
  note="The exact prompt: {counted(turn.prompt_tokens, 'token')}, read by {reader}."
  {onclose}
>
  <span>{turn.prompt}</span>
</TextDialog>

<style>
  span {
    display: block;
    font: 0.78rem/1.6 var(--mono);
  }
</style>
