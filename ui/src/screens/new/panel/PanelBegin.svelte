<script lang="ts" generics="Request extends { run: RunOptions }">
  import { onDestroy } from "svelte";
  import { composer, sessions } from "../../../lib/app";
  import { counted, formatEstimate } from "../../../lib/format";
  import type { Readiness } from "../../../lib/panel";
  import type { Planner } from "../../../lib/state/planner.svelte";
  import type { RunOptions } from "../../../lib/types";
  import BeginRow from "../BeginRow.svelte";

  interface Props {
    planner: Planner<Request>;
    ready: Readiness<Request>;
    onbegun: () => void;
  }
  const { planner, ready, onbegun }: Props = $props();

  let row: { forgetFailure: () => void } | undefined;

  // A model that is timed while a session runs would seem slower than it is.
  $effect(() => {
    planner.want(sessions.running ? null : ready.request);
    row?.forgetFailure();
  });
  onDestroy(() => planner.want(null));

  async function create() {
    if (ready.request === null) throw new Error(ready.lack);
    return sessions.adopt(await planner.create(ready.request));
  }
</script>

{#if planner.preview && !planner.failure}
  {const { seats, rounds, seconds } = $derived(planner.preview)}
  <div class="panel" data-testid="estimate" aria-busy={planner.busy}>
    <p class="label" role="status">
      {planner.busy ? "Estimating…" : `It will take ${formatEstimate(seconds)} on this computer.`}
    </p>
    <p class="hint">
      {seats.map(({ name }) => name).join(", ")}
      {#if composer.kind === "debate"}· {rounds > 1 ? "up to " : ""}{counted(rounds, "round")}{/if}
    </p>
  </div>
{/if}
<BeginRow bind:this={row} {create} {onbegun} />

<style>
  .label {
    margin-bottom: 0.2rem;
    font-size: 0.95rem;
  }
</style>
