<script lang="ts">
  import Button from "../components/Button.svelte";
  import Page from "../components/Page.svelte";
  import { navigation, sessions } from "../lib/app";
  import SessionScreen from "../screens/session/SessionScreen.svelte";

  const { id }: { id: string } = $props();

  const session = $derived(sessions.get(id));
  let fault = $state<string | null>(null);

  // Only the recent sessions are known beforehand, and one can be deleted or replaced while open.
  $effect(() => {
    if (!session) void sessions.load(id).then((why) => (fault = why));
  });
</script>

{#if session}
  {#key session}<SessionScreen {session} />{/key}
{:else if fault}
  <Page title="This session cannot be opened" lead={fault}>
    <p>
      <Button onclick={() => navigation.go({ screen: "library" })}>Go to the library</Button>
    </p>
  </Page>
{/if}
