<script lang="ts">
  import TextDialog from "../../../components/TextDialog.svelte";
  import { backend } from "../../../lib/backend";
  import { readOnMount } from "../../../lib/state/resource.svelte";
  import type { FileView } from "../../../lib/types";

  const { file, onclose }: { file: FileView; onclose: () => void } = $props();

  /** Laying out many megabytes would freeze the window. */
  const MOST_SHOWN = 200_000;

  const read = readOnMount(() => backend.document(file.path));

  const note = $derived(
    (read.value?.text.length ?? 0) > MOST_SHOWN
      ? `Only the first ${MOST_SHOWN.toLocaleString()} characters are shown here. All of it is used.`
      : (read.value?.notice ?? "This is the text that was drawn out of the file."),
  );
</script>

<TextDialog title={file.name} name="document" source={read} {note} {onclose}>
  {read.value?.text.slice(0, MOST_SHOWN)}
</TextDialog>
