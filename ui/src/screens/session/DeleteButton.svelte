<script lang="ts">
  import Confirm from "../../components/Confirm.svelte";
  import { navigation, sessions } from "../../lib/app";
  import type { Session } from "../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  let asking = $state(false);

  async function remove() {
    await sessions.delete(session);
    navigation.go({ screen: "new" });
  }
</script>

<button type="button" class="button" data-testid="delete" onclick={() => (asking = true)}>
  Delete
</button>
{#if asking}
  <Confirm
    title="Delete this session?"
    verb="Delete"
    testid="confirm-delete"
    work={remove}
    onclose={() => (asking = false)}
  >
    Its transcript goes, and so does all that the thinkers remember from it. This cannot be undone.
  </Confirm>
{/if}
