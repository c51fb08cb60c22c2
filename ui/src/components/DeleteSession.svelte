<script lang="ts">
  import Confirm from "./Confirm.svelte";

  interface Props {
    title: string;
    work: () => Promise<void>;
    onclose: () => void;
  }
  const { title, work, onclose }: Props = $props();
</script>

<Confirm title="Delete “{title}”?" verb="Delete" testid="confirm-delete" {work} {onclose}>
  Its transcript goes, and so does all that the thinkers remember from it. This cannot be undone.
</Confirm>
