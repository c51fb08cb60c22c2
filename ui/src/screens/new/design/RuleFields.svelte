<script lang="ts">
  import Field from "../../../components/Field.svelte";
  import { MOST_ROUNDS, type ConfigForm, type Step } from "../../../lib/config";

  let { step, form = $bindable() }: { step: Exclude<Step, "Agents">; form: ConfigForm } = $props();
</script>

{#if step === "Judge"}
  <p>After each round, a judge decides whether the designs have come together.</p>
  <Field
    label="Instructions"
    hint="Optional. The judge is given these with every question."
    type="textarea"
    testid="judge-instructions"
    rows={4}
    placeholder="Such as: Prefer what a team of two can run."
    bind:value={form.judge_instructions}
  />
{:else if step === "Convergence"}
  <Field
    label="Rounds"
    hint="The debate ends after this many, settled or not."
    testid="config-rounds"
    type="number"
    min="1"
    max={MOST_ROUNDS}
    bind:value={form.max_rounds}
  />
  <Field
    label="Confidence"
    hint="From 0 to 1. The judge must be this sure to end it earlier."
    testid="config-threshold"
    type="number"
    min="0"
    max="1"
    step="0.05"
    bind:value={form.threshold}
  />
  <Field
    label="Criteria"
    hint="Each clause is put to the judge as a question."
    type="textarea"
    testid="config-criteria"
    rows={3}
    bind:value={form.criteria}
  />
{:else}
  <p>Before they begin, the agents can ask you what the problem leaves open.</p>
  <Field
    label="Let them ask"
    hint="You can skip any question. Your answers bind them all."
    testid="config-clarifications"
    type="switch"
    bind:value={form.clarifications}
  />
{/if}
