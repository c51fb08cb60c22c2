<script lang="ts">
  import Gavel from "@lucide/svelte/icons/gavel";
  import Package from "@lucide/svelte/icons/package";
  import Star from "@lucide/svelte/icons/star";
  import Button from "../../components/Button.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import ModelCard from "../../components/ModelCard.svelte";
  import RemedyOffer from "../../components/RemedyOffer.svelte";
  import { models, sessions, setDefaultModel } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { describeCheck } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import type { ModelView } from "../../lib/types";
  import RemoveModel from "./RemoveModel.svelte";

  const { model }: { model: ModelView } = $props();

  const { name, title } = $derived(model);
  const working = new Action();
  const check = $derived(models.checks.get(name));
  let packing = $state("");

  function judge() {
    if (sessions.running)
      throw new Error("It can be checked once the running session has stopped.");
    return models.check(name);
  }

  async function pack() {
    const folder = await backend.chooseFolder();
    if (folder === null) return;
    packing = "Packing…";
    try {
      await backend.packModel(name, folder);
    } finally {
      packing = "";
    }
    packing = `Packed into ${folder}. On the other computer, add that folder under “Models”.`;
  }
</script>

<ModelCard {model}>
  {#snippet actions()}
    {#if model.origin !== "found"}<RemoveModel {name} {title} />{/if}
  {/snippet}
  {#if model.problem === null}
    <div class="cluster">
      {#if !model.default}
        <Button
          look="small"
          action={working}
          work={() => setDefaultModel(name)}
          testid="default-model-{name}"
          aria-label="Make it the default: {title}"
        >
          <Star /> Make it the default
        </Button>
      {/if}
      <Button
        look="small"
        action={working}
        work={judge}
        testid="check-model-{name}"
        aria-label="Check as a judge: {title}"
      >
        <Gavel /> Check as a judge
      </Button>
      <Button
        look="small"
        action={working}
        work={pack}
        testid="pack-model-{name}"
        aria-label="Pack for another computer: {title}"
      >
        <Package /> Pack for another computer…
      </Button>
    </div>
  {:else if model.remedy}
    <RemedyOffer remedy={model.remedy} />
  {/if}
  {#if check?.state === "done"}
    <p
      class={check.result.passed ? "good" : "warn"}
      role="status"
      data-testid="model-check-{name}"
      data-passed={check.result.passed}
    >
      {describeCheck(check.result)}
    </p>
  {:else if check?.state === "active"}
    <p class="hint" role="status">
      Asking it about pairs of designs for which the answers are known. This can take a minute…
    </p>
  {/if}
  {#if packing}<p class="hint" role="status" data-testid="packing">{packing}</p>{/if}
  <ErrorNote message={check?.state === "failed" ? check.error : working.error} />
</ModelCard>
