// Values for the unit tests.
import type { Backend } from "./backend";
import { addRemarks, finishTurns } from "./transcript";
import type * as api from "./types";

export function turn(order: number, change: Partial<api.TurnView> = {}): api.TurnView {
  return {
    key: `t${order}`,
    order,
    seat: "epictetus",
    speaker: "Epictetus",
    round: 1,
    phase: "opening",
    target: null,
    section: "Round 1",
    section_type: "round",
    label: null,
    quote: null,
    rests_on: [],
    refers_to: null,
    hidden: false,
    text: `Turn ${order}.`,
    model: "small",
    server: null,
    key_line: `Turn ${order}.`,
    thinking: null,
    prompt: "",
    prompt_tokens: 0,
    cached_tokens: 0,
    output_tokens: 0,
    citations: [],
    ...change,
  };
}

export function remark(
  order: number,
  text: string,
  change: Partial<api.RemarkView> = {},
): api.RemarkView {
  const said = turn(order, { key: `r${order}`, seat: "user", speaker: "You", text });
  return { ...said, detail: null, ...change };
}

export const spoken = (...turns: api.TurnView[]) => finishTurns([], turns);
export const remarked = (...remarks: api.RemarkView[]) => addRemarks([], remarks);

export function finding(number: number, change: Partial<api.Finding> = {}): api.Finding {
  return {
    number,
    kind: "judgment",
    severity: "minor",
    voices: ["Ada"],
    span: null,
    against: null,
    problem: "",
    why: "",
    fix: "",
    working: null,
    replacement: null,
    set_aside: null,
    elsewhere: null,
    merged: [],
    agreed: [],
    disagreed: [],
    ...change,
  };
}

export function preview(title: string, seats: string[] = []): api.Preview {
  return {
    title,
    seats: seats.map((id) => ({ id, name: id, model: "small", server: null })),
    rounds: 1,
    seconds: 60,
    depth: null,
    fit: { fits: true, needed_bytes: 1, available_bytes: 2 },
    depths: [],
    config: null,
    files: [],
    skipped: [],
    unread: [],
    notices: [],
  };
}

export function persona(id: string, change: Partial<api.PersonaView> = {}): api.PersonaView {
  return {
    id,
    name: id,
    dates: "",
    line: "",
    periods: [],
    built_in: true,
    has_portrait: false,
    problem: null,
    ...change,
  };
}

export function summary(status: api.Status, id = "s"): api.SessionSummary {
  return {
    id,
    kind: "encounter",
    title: "Should I go?",
    status,
    closed_because: null,
    paused_because: null,
    remedy: null,
    context: null,
    created_at: "2026-01-02T03:04:05+00:00",
    question: "Should I go?",
    about: null,
    answers: [],
    passage: null,
    format: "symposium",
    format_because: null,
    rounds: 3,
    lang: "English",
    mode: "teams",
    role: null,
    waiting_for: null,
    waiting_draft: null,
    pending: [],
    earlier_version: false,
    seed: 1,
    seats: [],
    result_sections: [],
    result_section_types: [],
    branched_from: null,
    folder_problem: null,
    revisit: null,
  };
}

export function view(
  status: api.Status,
  turns: api.TurnView[] = [],
  remarks: api.RemarkView[] = [],
): api.SessionView {
  return { ...summary(status), stages: [], turns, remarks };
}

/** A backend that has only the commands that a test needs. */
export const backendWith = (commands: Partial<Backend>) =>
  ({ revisits: () => Promise.resolve([]), ...commands }) as Backend;

/** A reply that comes when the test says so. */
export function pending<T>() {
  let resolve!: (value: T) => void;
  let reject!: (reason: unknown) => void;
  const promise = new Promise<T>((...settle) => ([resolve, reject] = settle));
  return { promise, resolve, reject };
}

export const FORMATS: api.FormatView[] = [
  { name: "commentary", line: "", least_seats: 2, most_seats: 3 },
  { name: "socratic", line: "", least_seats: 2, most_seats: 2 },
  { name: "trial", line: "", least_seats: 3, most_seats: 3 },
];
