<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import { casts, composer, models, reviewPlanner as planner } from "../../../lib/app";
  import { baseName } from "../../../lib/format";
  import { withPaths } from "../../../lib/panel";
  import { emptyReview, toReviewRequest } from "../../../lib/review";
  import PanelBegin from "../panel/PanelBegin.svelte";
  import PathList from "../panel/PathList.svelte";
  import PlanView from "../panel/PlanView.svelte";
  import RunFields from "../panel/RunFields.svelte";
  import CastPicker from "./CastPicker.svelte";
  import EarlierReview from "./EarlierReview.svelte";

  const review = $derived(composer.review);
  const ready = $derived(toReviewRequest(review, models.usual, casts.value ?? []));

  // All that is dropped lands among the work.
  function makeSource(path: string) {
    review.work = review.work.filter((other) => other !== path);
    review.sources = withPaths(review.sources, [path]);
  }

  function dropEarlier() {
    review.earlier = null;
    // The button is about to go, and would take the focus with it.
    document.querySelector<HTMLElement>("h1")?.focus({ preventScroll: true });
  }
</script>

{#snippet sources()}
  <PathList
    title="Sources"
    hint="optional; they are searched, but not reviewed"
    name="sources"
    bind:paths={composer.review.sources}
  />
{/snippet}

{#if composer.review.earlier}
  <EarlierReview bind:earlier={composer.review.earlier} ondrop={dropEarlier} />
{/if}
<PathList
  title="The work"
  hint={review.earlier
    ? "the new draft"
    : "a design, a paper, a plan, a contract or a folder of code"}
  name="work"
  takesDrops
  bind:paths={composer.review.work}
>
  {#snippet extra(path: string)}
    <Button
      look="link"
      testid="work-to-sources"
      aria-label="Make it a source: {baseName(path)}"
      onclick={() => makeSource(path)}
    >
      Make it a source
    </Button>
  {/snippet}
</PathList>
{#if review.sources.length > 0}{@render sources()}{/if}
<div class="stack">
  <label class="label" for="ask">What you want judged <span class="hint">optional</span></label>
  <textarea
    id="ask"
    data-testid="ask"
    rows="2"
    placeholder={review.earlier
      ? "Leave this empty to ask the same as before."
      : "Such as: Does the evidence carry the conclusion?"}
    bind:value={composer.review.ask}></textarea>
</div>
{#if !review.earlier}<CastPicker />{/if}
<PlanView {planner} mends="no_adversary">
  {#snippet offer()}
    <Button
      testid="add-adversary"
      onclick={() => (review.adversaryFor = ready.request?.cast ?? "")}
    >
      Add an adversary
    </Button>
    <p class="hint">It attacks the premise of the work, in this review only.</p>
  {/snippet}
</PlanView>
<RunFields
  bind:run={composer.review.run}
  seats={planner.preview?.seats ?? []}
  questions={review.earlier
    ? null
    : "You can correct the cast once it has been adapted to your work. Without this, the review never waits for you."}
>
  {#if review.sources.length === 0}{@render sources()}{/if}
</RunFields>
<PanelBegin {planner} {ready} onbegun={() => (composer.review = emptyReview())} />
