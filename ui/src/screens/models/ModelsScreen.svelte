<script lang="ts">
  import ModelList from "../../components/ModelList.svelte";
  import Page from "../../components/Page.svelte";
  import { models, navigation } from "../../lib/app";
  import type { ModelView } from "../../lib/types";
  import JudgeCheck from "./JudgeCheck.svelte";
</script>

<Page
  title="Models"
  lead="A model gives the thinkers their words. Download one once, and it runs on this computer."
>
  <ModelList>
    {#snippet whenInstalled(model: ModelView)}<JudgeCheck {model} />{/snippet}
  </ModelList>
  <p class="hint">
    {models.usual ? "You have all that you need." : "Have a GGUF file already? Choose it when you"}
    <button type="button" class="link" onclick={() => navigation.go({ screen: "new" })}>
      {models.usual ? "Begin a session" : "begin a session"}
    </button>
  </p>
</Page>
