import { expect, test } from "vitest";
import { faultIn, nextAgent, STEPS, toConfig } from "./config";
import { persona } from "./fixtures";

const agent = (id: string, name = "Architect") => ({ id, name, role: "architect" });
const form = {
  agents: [agent("arch"), agent("ops")],
  judge_instructions: "",
  max_rounds: 6,
  threshold: 0.57,
  criteria: "Aligned",
  clarifications: true,
};

test("a sound form is saved without stray spaces", () => {
  const typed = {
    ...form,
    agents: [agent(" arch ", "Architect "), agent("ops")],
    criteria: "Aligned\n",
  };
  expect(STEPS.map((step) => faultIn(typed, step))).toEqual([null, null, null, null]);
  expect(toConfig(typed)).toEqual(form);
});

test.each([
  [[agent("a")], "at least two"],
  [[..."abcdefghi"].map((id) => agent(id)), "room for 8"],
  [[agent("a", " ")], "agent 1 a name"],
  [[agent("a"), agent("")], "agent 2 an id"],
  [[agent("../a")], "“../a” may hold only"],
  [[agent("a"), agent(" a")], "“a” is taken"],
  [[agent("judge")], "“judge” is taken"],
])("the agents %j are refused", (agents, fault) => {
  expect(faultIn({ ...form, agents }, "Agents")).toContain(fault);
});

test.each([
  [{ max_rounds: null }, "rounds"],
  [{ max_rounds: 0 }, "rounds"],
  [{ max_rounds: 31 }, "1 to 30"],
  [{ threshold: null }, "confidence"],
  [{ threshold: 80 }, "confidence"],
])("%o is refused at its own step only", (change, fault) => {
  expect(faultIn({ ...form, ...change }, "Convergence")).toContain(fault);
  expect(faultIn({ ...form, ...change }, "Judge")).toBeNull();
});

test("a new agent takes a free role, or else shares one under a free id", () => {
  const roles = [persona("architect"), persona("testing")];
  expect(nextAgent([agent("arch")], roles).role).toBe("testing");
  expect(nextAgent([agent("architect")], roles.slice(0, 1)).id).toBe("architect-2");
});
