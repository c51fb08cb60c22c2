<script lang="ts">
  import { backend } from "../../lib/backend";
  import PathField from "./PathField.svelte";

  let { out = $bindable() }: { out: string } = $props();
</script>

<PathField
  label="Folder"
  hint="A copy of the transcript there is kept current after every turn."
  what="folder"
  testid="folder"
  choose={backend.chooseFolder}
  bind:path={out}
/>
