import { expect, test } from "vitest";
import { turn } from "../fixtures";
import { Floor } from "./floor.svelte";

const by = (order: number, speaker: string, hidden = false) =>
  turn(order, { seat: speaker, speaker, hidden });

test("it says who speaks, reads and works, and names each once", () => {
  const floor = new Floor();
  const turns = [by(1, "Ada"), by(2, "Ada"), by(3, "Bo"), by(4, "Cy"), by(5, "Judge", true)];
  for (const place of turns) floor.take(place);
  floor.append("t2", "Stay");
  expect(floor.activity).toBe("Ada is speaking · Bo and Cy are reading · Judge is working");
  expect([...floor.together].sort()).toEqual(["t1", "t2", "t3", "t4"]);
});

test("a turn that starts again has lost its words, and one after another stands alone", () => {
  const floor = new Floor();
  floor.take(by(1, "Ada"));
  floor.append("t1", "Stay");
  floor.take(by(1, "Ada"));
  expect(floor.textOf("t1")).toBe("");
  floor.leave("t1");
  floor.take(by(2, "Bo"));
  expect(floor.together.size).toBe(0);
});
