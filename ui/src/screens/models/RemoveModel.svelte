<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash";
  import Confirm from "../../components/Confirm.svelte";
  import { models } from "../../lib/app";

  const { name, title }: { name: string; title: string } = $props();

  let asking = $state(false);
</script>

<button
  type="button"
  class="button quiet icon"
  data-testid="remove-model-{name}"
  title="Remove"
  aria-label="Remove {title}"
  onclick={() => (asking = true)}
>
  <Trash />
</button>
{#if asking}
  <Confirm
    title="Remove {title}?"
    verb="Remove"
    testid="confirm-remove"
    work={() => models.remove(name)}
    onclose={() => (asking = false)}
  >
    What has been downloaded of it is deleted. Your sessions are kept.
  </Confirm>
{/if}
