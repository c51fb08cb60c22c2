<script lang="ts">
  import { navigation } from "../../lib/app";
</script>

<button type="button" class="link" onclick={() => navigation.go({ screen: "personas" })}>
  All personas
</button>
