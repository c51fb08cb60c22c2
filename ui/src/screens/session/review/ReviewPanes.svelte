<script lang="ts">
  import { findingsOf } from "../../../lib/findings";
  import type { Session } from "../../../lib/state/session.svelte";
  import FindingsPane from "./FindingsPane.svelte";
  import WorkPane from "./WorkPane.svelte";

  const { session }: { session: Session } = $props();

  const { findings, ranked } = $derived(findingsOf(session.transcript));
</script>

<h1 class="visually-hidden">{session.summary.title}</h1>
<div class="panes">
  <WorkPane {session} />
  <FindingsPane {session} {findings} {ranked} />
</div>

<style>
  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr) min(52%, 34rem);
    min-height: 0;
  }
</style>
