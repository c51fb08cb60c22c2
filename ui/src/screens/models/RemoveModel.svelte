<script lang="ts">
  import RemoveButton from "../../components/RemoveButton.svelte";
  import { models } from "../../lib/app";

  const { name, title }: { name: string; title: string } = $props();
</script>

<RemoveButton compact name={title} testid="remove-model-{name}" work={() => models.remove(name)}>
  What has been downloaded of it is deleted. Your sessions are kept. To go on with one that uses it,
  you will have to download it again or choose another.
</RemoveButton>
