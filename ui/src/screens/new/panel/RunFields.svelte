<script lang="ts">
  import type { Snippet } from "svelte";
  import Field from "../../../components/Field.svelte";
  import Fold from "../../../components/Fold.svelte";
  import { isUsual, type RunDraft } from "../../../lib/panel";
  import type { SeatView } from "../../../lib/types";
  import FolderField from "../FolderField.svelte";
  import NumberFields from "../NumberFields.svelte";
  import SeatModel from "../SeatModel.svelte";

  interface Props {
    run: RunDraft;
    seats: SeatView[];
    /** What the user would be asked, if anything. */
    questions: string | null;
    /** Whether any of the kind's own options, which are the children, has been set. */
    changed?: boolean;
    children: Snippet;
  }
  let { run = $bindable(), seats, questions, changed = false, children }: Props = $props();

  // A changed setting is not hidden from a user who comes back to the draft.
  // svelte-ignore state_referenced_locally
  let open = $state(changed || !isUsual(run));
</script>

<Fold
  title="More options"
  hint="a model for each seat, and the rest"
  testid="more-options"
  bind:open
>
  {@render children()}
  {#each seats as { id, name } (id)}
    {const choose = (model: string | null) => (run.seatModels[id] = model ?? "")}
    <SeatModel {id} {name} bind:value={() => run.seatModels[id] || null, choose} />
  {/each}
  {#if questions}
    <Field
      label="Ask me"
      hint={questions}
      testid="questions"
      type="switch"
      bind:value={run.questions}
    />
  {/if}
  <NumberFields bind:numbers={run} />
  <FolderField bind:out={run.out} />
</Fold>
