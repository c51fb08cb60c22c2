<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Finding } from "../../../lib/types";
  import FindingsPane from "./FindingsPane.svelte";
  import WorkPane from "./WorkPane.svelte";

  const { session, findings, ranked }: { session: Session; findings: Finding[]; ranked: boolean } =
    $props();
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
