<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Field from "../../components/Field.svelte";
  import { composer, formats } from "../../lib/app";
  import { fittingFormats, formatOf } from "../../lib/draft";
  import { capitalized, formatName } from "../../lib/format";

  const fitting = $derived(fittingFormats(composer.draft, formats.value ?? []));
  const named = $derived(fitting.map(({ name }) => [name, capitalized(formatName(name))] as const));
  const chosen = $derived(formatOf(composer.draft, fitting));
  const encounter = $derived(composer.draft.kind === "encounter");
  const hint = $derived(
    fitting.length > 0 ? chosen?.line : "Pick two or three thinkers to see the formats that fit.",
  );
</script>

<ErrorNote message={formats.error} retry={() => formats.load()} />
{#if encounter || fitting.length > 0}
  <Field
    label="Format"
    {hint}
    testid="format"
    options={[["", encounter ? "Let Conclave choose" : "Free dialogue"], ...named]}
    bind:value={() => chosen?.name ?? "", (name: string) => (composer.draft.format = name)}
  />
{/if}
