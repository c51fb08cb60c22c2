import { expect, test } from "vitest";
import { finding, remark, remarked, spoken, turn } from "./fixtures";
import { claimsOf, movesOf, stancesOf } from "./pictures";
import { addRemarks } from "./transcript";
import type { Finding, Phase } from "./types";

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
  const items = [1, 10].map((number) => ({ number, text: "", major: true }));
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
