<script lang="ts">
  import { onMount } from "svelte";
  import TextDialog from "../../../components/TextDialog.svelte";
  import { backend } from "../../../lib/backend";
  import { Resource } from "../../../lib/state/resource.svelte";
  import type { CitationView } from "../../../lib/types";

  const { citation, onclose }: { citation: CitationView; onclose: () => void } = $props();

  const excerpt = new Resource(() => backend.excerpt(citation));
  onMount(() => void excerpt.load());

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
