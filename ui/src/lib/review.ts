import { emptyRun, toRunOptions, type Readiness, type RunDraft } from "./panel";
import { given } from "./request";
import type { CastView, ReviewRequest } from "./types";

const USUAL_CAST = "software";

/** "" means not chosen. */
export interface ReviewDraft {
  work: string[];
  sources: string[];
  /** The id of a cast, or `castFolder`. */
  cast: string;
  castFolder: string;
  /** The cast to which the user agreed to add an adversary. */
  adversaryFor: string;
  ask: string;
  run: RunDraft;
}

export function emptyReview(): ReviewDraft {
  return {
    work: [],
    sources: [],
    cast: "",
    castFolder: "",
    adversaryFor: "",
    ask: "",
    run: emptyRun(),
  };
}

/** A choice lapses while its cast is gone or unreadable. */
export function castOf({ cast, castFolder }: ReviewDraft, casts: CastView[]): string | undefined {
  if (cast !== "" && cast === castFolder) return cast;
  const able = casts.filter(({ problem }) => problem === null).map(({ id }) => id);
  return [cast, USUAL_CAST].find((id) => able.includes(id)) ?? able[0];
}

export function toReviewRequest(
  draft: ReviewDraft,
  usualModel: string | undefined,
  casts: CastView[],
): Readiness<ReviewRequest> {
  if (draft.work.length === 0) return { request: null, lack: "Add the work to be reviewed." };
  const options = toRunOptions(draft.run, usualModel);
  if (!options.request) return options;
  const cast = castOf(draft, casts);
  return {
    request: {
      work: [...draft.work],
      sources: [...draft.sources],
      cast,
      ask: given(draft.ask),
      add_adversary: draft.adversaryFor === cast,
      run: options.request,
    },
  };
}
