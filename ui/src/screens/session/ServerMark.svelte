<script lang="ts">
  import Server from "@lucide/svelte/icons/server";

  const { address }: { address: string } = $props();
</script>

<span class="badge warn" data-testid="on-server" title="On your server at {address}">
  <Server />Server<span class="visually-hidden">: {address}</span>
</span>
