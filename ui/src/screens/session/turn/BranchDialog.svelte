<script lang="ts">
  import Field from "../../../components/Field.svelte";
  import { models, navigation, sessions } from "../../../lib/app";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { BranchRequest, TurnView } from "../../../lib/types";
  import FormDialog from "../../../components/FormDialog.svelte";

  interface Props {
    session: Session;
    turn: TurnView;
    redo: boolean;
    onclose: () => void;
  }
  const { session, turn, redo, onclose }: Props = $props();

  let model = $state("");
  let everyone = $state(false);
  let say = $state("");
  const seated = $derived(session.placeOf(turn.seat) >= 0);

  async function work() {
    const request: BranchRequest = { at: turn.key, redo, say: say.trim() || undefined };
    if (model && (everyone || !seated)) request.model = model;
    else if (model) request.seat_models = { [turn.seat]: model };
    const { id } = await sessions.branch(session, request);
    navigation.go({ screen: "session", id });
  }
</script>

<FormDialog
  title={redo ? "Redo this turn" : "Branch from here"}
  verb={redo ? "Redo" : "Branch"}
  testid="confirm-branch"
  {work}
  {onclose}
>
  <p>
    {redo
      ? `${turn.speaker} speaks again in a new session, which goes on from there.`
      : `A new session goes on after this turn of ${turn.speaker}’s.`}
    The original is kept.
  </p>
  <Field label="Model">
    {#snippet control(field)}
      <select {...field} data-testid="branch-model" bind:value={model}>
        <option value="">The same as before</option>
        {#each models.choices as choice (choice.model)}
          <option value={choice.model}>{choice.label}</option>
        {/each}
      </select>
      {#if model && seated}
        <label class="cluster">
          <input type="checkbox" bind:checked={everyone} /> For every seat, not only {turn.speaker}
        </label>
      {/if}
    {/snippet}
  </Field>
  <Field
    label="Your word"
    hint="Optional. The seats hear it next."
    type="textarea"
    testid="branch-say"
    rows={3}
    bind:value={say}
  />
</FormDialog>
