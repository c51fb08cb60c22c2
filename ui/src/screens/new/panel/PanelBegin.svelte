<script lang="ts" generics="Request extends { run: RunOptions }">
  import { onDestroy } from "svelte";
  import { sessions } from "../../../lib/app";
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

  $effect(() => {
    planner.want(ready.request);
    row?.forgetFailure();
  });
  onDestroy(() => planner.want(null));

  async function create() {
    if (ready.request === null) throw new Error(ready.lack);
    return sessions.adopt(await planner.create(ready.request));
  }
</script>

<BeginRow
  bind:this={row}
  preview={planner.failure ? null : planner.preview}
  estimating={planner.busy}
  seatModels={Object.values(ready.request?.run.seat_models ?? {})}
  {create}
  {onbegun}
/>
