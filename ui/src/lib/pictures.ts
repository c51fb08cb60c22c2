// What the pictures of a session show. Every mark knows the turns behind it.
import { findingsOf } from "./findings";
import { latest } from "./outline";
import type { Transcript, Turn } from "./transcript";
import type { Coverage, Detail, Finding, Requirement, SeatView, Verdict } from "./types";

const DRAWN: Detail["type"][] = ["verdict", "finding", "stands"];

/** Whether there is anything to draw. */
export function hasPictures(transcript: Transcript): boolean {
  return transcript.some(
    ({ spoken, detail, place }) =>
      spoken?.target || (detail && DRAWN.includes(detail.type) && place.phase !== "set_aside"),
  );
}

export interface Move {
  turn: Turn;
  /** The speaker's index among the seats. */
  seat: number;
  /** The index of the move that it answers. */
  answers: number | null;
}

/** The seats' finished turns, each tied to the one whose words it takes up. */
export function movesOf(transcript: Transcript, seats: SeatView[]): Move[] {
  const moves: Move[] = [];
  for (const turn of transcript) {
    const { target, quote } = turn.place;
    const seat = seats.findIndex(({ id }) => id === turn.place.seat);
    if (!turn.spoken || seat < 0) continue;
    const theirs = moves.flatMap((move, at) => (move.turn.place.seat === target ? [at] : []));
    const quoted = quote ? theirs.filter((at) => moves[at]?.turn.text.includes(quote)) : [];
    moves.push({ turn, seat, answers: quoted.at(-1) ?? theirs.at(-1) ?? null });
  }
  return moves;
}

export function verdictsOf(transcript: Transcript): { turn: Turn; verdict: Verdict }[] {
  return transcript.flatMap((turn) =>
    turn.detail?.type === "verdict" ? [{ turn, verdict: turn.detail }] : [],
  );
}

export interface Claims {
  requirement: Requirement;
  /** The judge's, once there is a synthesis. */
  state: Coverage["state"] | null;
  /** For each author: how its last design claims to meet the requirement. */
  lines: ({ text: string; turn: Turn } | null)[];
}

export function claimsOf(transcript: Transcript, seats: SeatView[]) {
  const lastOf = ({ id }: SeatView) =>
    transcript
      .filter(({ isRemark, place }) => isRemark && place.phase === "coverage" && place.seat === id)
      .at(-1);
  const authors = seats.filter(lastOf);
  const remarks = authors.map(lastOf);
  const judged = latest(transcript, "coverage")?.rows ?? [];
  const rows = (latest(transcript, "requirements")?.items ?? []).map((requirement): Claims => {
    const lines = remarks.map((turn) => {
      const reference = turn?.place.refers_to;
      const claims = reference?.type === "requirements" ? reference.claims : [];
      const claim = claims.find((claim) => claim.requirement === requirement.number);
      return turn && claim ? { text: claim.how, turn } : null;
    });
    const state = judged.find((row) => row.requirement.number === requirement.number)?.state;
    return { requirement, state: state ?? null, lines };
  });
  return { authors, rows };
}

export interface Stances {
  finding: Finding;
  /** For each voice. */
  cells: ({ stance: "found" | "agreed" | "disagreed"; turns: Turn[] } | null)[];
}

export function stancesOf(transcript: Transcript, seats: SeatView[]): Stances[] {
  // What each seat has said of each finding, by "seat number".
  const said = new Map<string, Turn[]>();
  for (const turn of transcript) {
    const { detail, place } = turn;
    const made = detail?.type === "finding" && place.phase === "finding" ? detail.number : null;
    const number = made ?? (place.refers_to?.type === "finding" ? place.refers_to.number : null);
    const key = `${place.seat} ${number}`;
    if (number !== null) said.set(key, [...(said.get(key) ?? []), turn]);
  }
  return findingsOf(transcript).findings.map((finding) => {
    const held = { found: finding.voices, agreed: finding.agreed, disagreed: finding.disagreed };
    const cells = seats.map(({ id, name }) => {
      const stance = (["found", "disagreed", "agreed"] as const).find((stance) =>
        held[stance].includes(name),
      );
      const numbers = [finding.number, ...finding.merged];
      const turns = numbers.flatMap((number) => said.get(`${id} ${number}`) ?? []);
      return stance ? { stance, turns } : null;
    });
    return { finding, cells };
  });
}

/** For each round, the option that each seat stood for. */
export function standsOf(transcript: Transcript, seats: SeatView[]) {
  return transcript.flatMap((remark) => {
    if (remark.detail?.type !== "stands") return [];
    const [{ stands }, { round }] = [remark.detail, remark.place];
    const said = transcript.filter(
      ({ spoken }) => spoken?.section_type === "round" && spoken.round === round,
    );
    const cells = seats.map(({ id }): Cell | null => {
      const stand = stands.find(({ seat }) => seat === id);
      if (!stand) return null;
      const { name, option, text, moved_by } = stand;
      const lines = said
        .filter(({ place }) => place.seat === id)
        .map((turn) => ({ turn, text: turn.spoken?.key_line ?? "" }));
      const moved = moved_by ? `, moved by ${moved_by}` : "";
      return {
        sign: `${option}`,
        says: `${name} stood for option ${option} in round ${round}${moved}`,
        look: moved_by ? "moved" : undefined,
        lines: lines.length > 0 ? lines : [{ turn: remark, text }],
      };
    });
    return [{ round, cells }];
  });
}

/** One place in a grid of seats. */
export interface Cell {
  /** What it shows, and the same in words. */
  sign: string;
  says: string;
  look?: "full" | "moved" | "good" | "bad";
  lines: { turn: Turn; text: string }[];
}
