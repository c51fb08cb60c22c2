<script lang="ts">
  import TextDialog from "../../../components/TextDialog.svelte";
  import { backend } from "../../../lib/backend";
  import { readOnMount } from "../../../lib/state/resource.svelte";
  import type { FileView } from "../../../lib/types";

  const { file, onclose }: { file: FileView; onclose: () => void } = $props();

  /** Laying out many megabytes would freeze the window. */
  const MOST_SHOWN = 200_000;

  const text = readOnMount(() => backend.documentText(file.path));

  const note = $derived(
    (text.value?.length ?? 0) > MOST_SHOWN
      ? `Only the first ${MOST_SHOWN.toLocaleString()} characters are shown here. All of it is used.`
      : "This is the text that was drawn out of the file.",
  );
</script>

<TextDialog title={file.name} name="document" source={text} {note} {onclose}>
  {text.value?.slice(0, MOST_SHOWN)}
</TextDialog>
