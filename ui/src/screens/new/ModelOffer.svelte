<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Button from "../../components/Button.svelte";
  import { firstRun, navigation } from "../../lib/app";

  function lead() {
    if (firstRun.state === "on") firstRun.step = "Model";
    else navigation.go({ screen: "models" });
  }
</script>

<Button testid="get-a-model" onclick={lead}><Download /> Get a model</Button>
