import { emptyRun, toRunOptions, type Readiness, type RunDraft } from "./panel";
import { given } from "./request";
import type { CastView, Finding, ReviewRequest } from "./types";

const USUAL_CAST = "software";
const LEAST_VOICES = 2;

export type Voice = CastView["voices"][number];

/** The review of the draft before this one. */
export interface Earlier {
  id: string;
  title: string;
  recommendations: Finding[];
  /** Their numbers. */
  dismissed: number[];
}

/** "" means not chosen. */
export interface ReviewDraft {
  work: string[];
  sources: string[];
  /** The id of a cast, or `castFolder`. */
  cast: string;
  castFolder: string;
  /** The cast to which the user agreed to add an adversary. */
  adversaryFor: string;
  /** The ids of the voices that the user has unticked, and of their cast. */
  leftOut: { cast: string; voices: string[] } | null;
  earlier: Earlier | null;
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
    leftOut: null,
    earlier: null,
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

export function chooseCast(draft: ReviewDraft, cast: string): void {
  draft.cast = cast;
  if (draft.leftOut?.cast !== cast) draft.leftOut = null;
}

/** Those of a cast's voices that are ticked. */
export function voicesOf({ leftOut }: ReviewDraft, { id, voices }: CastView): Voice[] {
  return voices.filter((voice) => leftOut?.cast !== id || !leftOut.voices.includes(voice.id));
}

export function tickVoice(draft: ReviewDraft, cast: CastView, voice: Voice, on: boolean): void {
  const before = draft.leftOut?.cast === cast.id ? draft.leftOut.voices : [];
  const others = before.filter((id) => id !== voice.id);
  draft.leftOut = { cast: cast.id, voices: on ? others : [...others, voice.id] };
  // The cast has its own again.
  if (on && voice.adversary && draft.adversaryFor === cast.id) draft.adversaryFor = "";
}

/** Who is to review. A second draft has the earlier review's panel. */
function toPanel(
  draft: ReviewDraft,
  casts: CastView[],
): Readiness<Pick<ReviewRequest, "cast" | "voices" | "add_adversary" | "after" | "dismiss">> {
  const { earlier } = draft;
  if (earlier) return { request: { after: earlier.id, dismiss: [...earlier.dismissed] } };
  const cast = castOf(draft, casts);
  const request = { cast, add_adversary: draft.adversaryFor === cast };
  const listed = casts.find(({ id }) => id === cast);
  const voices = listed ? voicesOf(draft, listed).map(({ id }) => id) : [];
  if (!listed || voices.length === listed.voices.length) return { request };
  if (voices.length < LEAST_VOICES) return { request: null, lack: "Tick at least two voices." };
  return { request: { ...request, voices } };
}

export function toReviewRequest(
  draft: ReviewDraft,
  usualModel: string | undefined,
  casts: CastView[],
): Readiness<ReviewRequest> {
  if (draft.work.length === 0) return { request: null, lack: "Add the work to be reviewed." };
  const panel = toPanel(draft, casts);
  if (!panel.request) return panel;
  const options = toRunOptions(draft.run, usualModel);
  if (!options.request) return options;
  return {
    request: {
      work: [...draft.work],
      sources: [...draft.sources],
      ...panel.request,
      ask: given(draft.ask),
      run: options.request,
    },
  };
}
