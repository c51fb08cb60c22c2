import type { ConfigForm } from "./config";
import { emptyRun, faultInNumber, toRunOptions, type Readiness, type RunDraft } from "./panel";
import { given } from "./request";
import type { DebateRequest } from "./types";

/** "" means not chosen. */
export interface DesignDraft {
  problem: string;
  /** Takes the place of `problem`, which is kept in case the workspace is closed. */
  workspace: string;
  sources: string[];
  config: string;
  /** A config that is being made. It outlasts its dialog. */
  unsavedConfig: ConfigForm | null;
  depth: string;
  /** Null leaves them to the depth or the config. */
  rounds: number | null;
  /** The path of a file of answers. */
  answers: string;
  run: RunDraft;
}

export function emptyDesign(): DesignDraft {
  return {
    problem: "",
    workspace: "",
    sources: [],
    config: "",
    unsavedConfig: null,
    depth: "",
    rounds: null,
    answers: "",
    run: emptyRun(),
  };
}

export function toDebateRequest(
  draft: DesignDraft,
  usualModel: string | undefined,
): Readiness<DebateRequest> {
  const workspace = draft.workspace || undefined;
  const problem = given(draft.problem, !workspace);
  if (!workspace && !problem) {
    return { request: null, lack: "Describe the problem, or open a workspace." };
  }
  const lack = faultInNumber("Rounds", 1, draft.rounds);
  if (lack) return { request: null, lack };
  const options = toRunOptions(draft.run, usualModel);
  if (!options.request) return options;
  return {
    request: {
      workspace,
      problem,
      sources: [...draft.sources],
      config: draft.config || undefined,
      depth: draft.depth || undefined,
      rounds: draft.rounds ?? undefined,
      answers: draft.answers || undefined,
      run: options.request,
    },
  };
}
