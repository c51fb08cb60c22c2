import { expect, test } from "vitest";
import { finding, remark, remarked, spoken, turn } from "./fixtures";
import { claimsOf, hasPictures, movesOf, stancesOf, standsOf } from "./pictures";
import { addRemarks } from "./transcript";
import type { Finding, Phase, Stand } from "./types";

const seats = ["Ada", "Bo", "Cy"].map((name) => ({ id: name, name, model: "", server: null }));

test("an answer is tied to the turn that it quotes, or else to the target's last", () => {
  const transcript = spoken(
    turn(1, { seat: "Ada", text: "Stay. He needs you." }),
    turn(2, { seat: "moderator" }),
    turn(3, { seat: "Ada" }),
    turn(4, { seat: "Bo", target: "Ada", quote: "He needs you." }),
    turn(5, { seat: "Cy", target: "Ada" }),
  );
  expect(movesOf(transcript, seats).map(({ answers }) => answers)).toEqual([null, null, 0, 1]);
});

test("a requirement's claims come from each author's last design", () => {
  const items = [1, 10].map((number) => ({ number, text: "", major: true, suggested: false }));
  const covered = (order: number, seat: string, hows: Record<number, string>) => {
    const claims = Object.entries(hows).map(([number, how]) => ({ requirement: +number, how }));
    const refers_to = { type: "requirements" as const, claims };
    return remark(order, "", { seat, phase: "coverage", refers_to });
  };
  const transcript = remarked(
    remark(1, "", { detail: { type: "requirements", items } }),
    covered(2, "Ada", { 1: "Old.", 10: "Old." }),
    covered(3, "Bo", { 10: "A queue." }),
    covered(4, "Ada", { 1: "A cache." }),
  );
  const { authors, rows } = claimsOf(transcript, seats);
  expect(authors.map(({ id }) => id)).toEqual(["Ada", "Bo"]);
  expect(rows.map(({ lines }) => lines.map((line) => line?.text))).toEqual([
    ["A cache.", undefined],
    [undefined, "A queue."],
  ]);
});

test("a merged finding leads to each finder's own, and a stance to its turn", () => {
  const made = (order: number, seat: string, phase: Phase, detail: Finding) =>
    remark(order, "", { seat, phase, detail: { type: "finding", ...detail } });
  const merged = finding(1, { voices: ["Ada", "Bo"], merged: [2], disagreed: ["Cy"] });
  const answers = [1, 11].map((number, at) =>
    turn(3 + at, { seat: "Cy", refers_to: { type: "finding", number } }),
  );
  const transcript = addRemarks(spoken(...answers), [
    made(1, "Ada", "finding", finding(1)),
    made(2, "Bo", "finding", finding(2)),
    made(9, "moderator", "recommendation", merged),
  ]);
  const cells = stancesOf(transcript, seats).flatMap((row) => row.cells);
  expect(cells.map((cell) => [cell?.stance, cell?.turns.map(({ place }) => place.key)])).toEqual([
    ["found", ["r1"]],
    ["found", ["r2"]],
    ["disagreed", ["t3"]],
  ]);
});

test("what is set aside is not drawn", () => {
  const detail = { type: "finding" as const, ...finding(1, { set_aside: "The plan says so." }) };
  const transcript = remarked(remark(1, "", { phase: "set_aside", detail }));
  expect([hasPictures(transcript), stancesOf(transcript, seats)]).toEqual([false, []]);
});

test("a stand leads to its seat's turns of that round, or else to where it was taken", () => {
  const stand = (seat: string, option: number, moved_by: string | null = null): Stand => ({
    seat,
    name: seat,
    option,
    text: "",
    moved_by,
  });
  const stood = (order: number, round: number, ...stands: Stand[]) =>
    remark(order, "", { round, detail: { type: "stands", stands } });
  const turns = spoken(
    turn(2, { seat: "Ada" }),
    turn(3, { seat: "Bo" }),
    turn(5, { seat: "Bo", round: 2, phase: "change" }),
    turn(6, { seat: "Bo", round: 2 }),
    turn(7, { seat: "Bo", round: 2, section_type: "closings" }),
  );
  const transcript = addRemarks(turns, [
    stood(1, 1, stand("Ada", 1), stand("Bo", 2)),
    stood(4, 2, stand("Ada", 1), stand("Bo", 1, "Ada")),
  ]);
  const shown = standsOf(transcript, seats).map(({ cells }) =>
    cells.map(
      (cell) => cell && [cell.sign, cell.look, ...cell.lines.map(({ turn }) => turn.place.key)],
    ),
  );
  expect(shown).toEqual([
    [["1", undefined, "t2"], ["2", undefined, "t3"], null],
    [["1", undefined, "r4"], ["1", "moved", "t5", "t6"], null],
  ]);
  expect([turns, transcript].map(hasPictures)).toEqual([false, true]);
});
