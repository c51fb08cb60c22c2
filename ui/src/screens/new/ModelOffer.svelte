<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import { firstRun, navigation } from "../../lib/app";

  function lead() {
    if (firstRun.state === "on") firstRun.step = "Model";
    else navigation.go({ screen: "models" });
  }
</script>

<button type="button" class="button" data-testid="get-a-model" onclick={lead}>
  <Download /> Get a model
</button>
