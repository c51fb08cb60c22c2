<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import { composer, designPlanner as planner, models } from "../../../lib/app";
  import { emptyDesign, toDebateRequest } from "../../../lib/design";
  import PanelBegin from "../panel/PanelBegin.svelte";
  import PathList from "../panel/PathList.svelte";
  import PlanView from "../panel/PlanView.svelte";
  import RunFields from "../panel/RunFields.svelte";
  import ConfigMaker from "./ConfigMaker.svelte";
  import DepthPicker from "./DepthPicker.svelte";
  import DesignOptions from "./DesignOptions.svelte";
  import ProblemField from "./ProblemField.svelte";

  let making = $state(false);
  const ready = $derived(toDebateRequest(composer.design, models.usual));
</script>

<ProblemField />
<PathList
  title="Documents"
  hint="optional; code, notes and papers that bear on it"
  name="sources"
  takesDrops
  bind:paths={composer.design.sources}
/>
<PlanView {planner} mends="bad_config">
  {#snippet offer()}
    <Button testid="offer-config" onclick={() => (making = true)}>
      Make a config step by step…
    </Button>
  {/snippet}
</PlanView>
<DepthPicker />
<RunFields
  bind:run={composer.design.run}
  seats={planner.preview?.seats ?? []}
  questions="You can answer the agents’ questions and correct the requirements and facts. Without this, the debate never waits for you."
  changed={composer.design.config !== "" ||
    composer.design.rounds !== null ||
    composer.design.answers !== ""}
>
  <DesignOptions onmake={() => (making = true)} />
</RunFields>
<PanelBegin {planner} {ready} onbegun={() => (composer.design = emptyDesign())} />
{#if making}<ConfigMaker onclose={() => (making = false)} />{/if}
