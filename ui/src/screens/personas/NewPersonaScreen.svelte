<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { drafter } from "../../lib/app";
  import DraftForm from "./DraftForm.svelte";
  import PersonaEditor from "./PersonaEditor.svelte";
</script>

<Page
  back="personas"
  title="New persona"
  lead="Anyone, real or imagined. Fill in the form yourself, or have a model draft it."
>
  <DraftForm />
  <PersonaEditor id={null} lockedBecause={drafter.busy ? "The draft will appear here." : null} />
</Page>
