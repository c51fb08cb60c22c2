<script lang="ts">
  import Field from "../../components/Field.svelte";
  import { composer, personas } from "../../lib/app";
  import { isSolo, periodOf } from "../../lib/draft";

  const ROLES = {
    participate: "Take part: speak between their turns",
    observe: "Observe: listen while they talk",
    moderate: "Moderate: choose who speaks",
    questioner: "Question them: you ask, they answer",
  };
  const MODES = {
    spirit: "Spirit: knows that it is rebuilt from texts",
    historical: "Historical: knows nothing after its death",
    timetravel: "Time travel: meets the present for the first time",
  };

  const draft = $derived(composer.draft);
  const alone = $derived(
    isSolo(draft) ? personas.value?.find(({ id }) => id === draft.seats[0]?.persona) : undefined,
  );

  function holdTo(tag: string) {
    composer.draft.period = alone ? { persona: alone.id, tag } : null;
  }
</script>

<section class="stack" aria-labelledby="manner">
  <h2 id="manner" class="label">How you will talk</h2>
  <Field
    label="Your role"
    testid="role"
    options={Object.entries(ROLES)}
    bind:value={composer.draft.role}
  />
  {#if alone}
    <Field
      label="Mode"
      testid="persona-mode"
      options={Object.entries(MODES)}
      bind:value={composer.draft.personaMode}
    />
    {#if alone.periods.length > 0}
      <Field
        label="Period"
        testid="period"
        options={[["", "The whole life"], ...alone.periods.map((tag) => [tag, tag] as const)]}
        bind:value={() => periodOf(draft), holdTo}
      />
    {/if}
  {/if}
</section>
