<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<p class="callout">{text}</p>

<style>
  p {
    padding: 1rem 1.25rem;
    border-left-color: var(--good);
    background: var(--good-wash);
    font: 1.03rem/1.6 var(--serif);
    white-space: pre-wrap;
  }
</style>
