<script lang="ts">
  import TextDialog from "../../../components/TextDialog.svelte";
  import { backend } from "../../../lib/backend";
  import { readOnMount } from "../../../lib/state/resource.svelte";
  import type { CitationView } from "../../../lib/types";

  const { citation, onclose }: { citation: CitationView; onclose: () => void } = $props();

  const excerpt = readOnMount(() => backend.excerpt(citation));

  function reveal(mark: HTMLElement) {
    mark.scrollIntoView({ block: "center" });
  }
</script>

<TextDialog
  title={citation.title}
  name="excerpt"
  source={excerpt}
  note="The quotation was found at line {citation.line} of this text."
  {onclose}
>
  {excerpt.value?.before}<mark {@attach reveal}>{excerpt.value?.quote}</mark>{excerpt.value?.after}
</TextDialog>
