<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import { sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Turn } from "../../../lib/transcript";
  import type { Outcome } from "../../../lib/types";

  const { remark, outcome, session }: { remark: Turn; outcome: Outcome; session: Session } =
    $props();

  const action = new Action();
  const unreflected = $derived(
    remark === session.lastOutcome &&
      session.transcript.every(
        ({ place }) => place.phase !== "reflection" || place.order < remark.place.order,
      ),
  );

  async function reflect() {
    await sessions.reflect(session);
    session.reading.following = true;
  }
</script>

<div class="callout stack" data-testid="outcome">
  <dl class="stack tight">
    <dt class="eyebrow">What you chose</dt>
    <dd class="prose">{outcome.chose}</dd>
    <dt class="eyebrow">How it went</dt>
    <dd class="prose">{outcome.went}</dd>
  </dl>
  {#if unreflected && session.atRest && !session.dropped}
    <p>
      <Button testid="reflect" {action} work={reflect}>Have the thinkers reflect on it</Button>
    </p>
  {/if}
</div>

<style>
  dd {
    white-space: pre-wrap;
  }
  dd + dt {
    margin-top: 0.4rem;
  }
</style>
