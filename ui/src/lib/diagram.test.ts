import { assert, expect, test } from "vitest";
import { DISC, diagramOf } from "./diagram";

/** Each flow is two digits, such as "02" for one from the first part to the third. */
function drawn(flows: string, names = [..."ABCDEFGH"]) {
  const diagram = diagramOf({
    parts: names.map((name) => ({ name, job: "" })),
    flows: flows.split(" ").map(([from, to]) => ({ from: Number(from), to: Number(to), what: "" })),
  });
  assert(diagram);
  return diagram;
}

const sides = (flows: string) => drawn(flows).arrows.map(({ disc }) => Math.sign(disc.x));

test("without flows there is no diagram", () => {
  expect(diagramOf({ parts: [{ name: "A", job: "" }], flows: [] })).toBeNull();
});

test("a part in no flow is left out, and its neighbours close up", () => {
  expect(drawn("20").boxes.map(({ name }) => name)).toEqual(["A", "C"]);
  expect(sides("02")).toEqual([0]);
});

test("only the first flow to the next box is straight, and backward ones go left", () => {
  expect(sides("10 01 01 12 02 20")).toEqual([-1, 0, 1, 0, 1, -1]);
});

test("a longer arrow goes round a shorter one", () => {
  const [long, short] = drawn("03 02 12").arrows;
  assert(long && short);
  expect(long.disc.x).toBeGreaterThan(short.disc.x);
  expect(long.start.y).toBeLessThan(short.start.y);
});

test("the boxes widen for long names and for wide letters", () => {
  const width = (name: string) => drawn("01", [name, "B"]).size.width;
  expect(width("a".repeat(40))).toBeGreaterThan(width("a"));
  expect(width("数".repeat(40))).toBeGreaterThan(40 * 12);
});

test.each([
  "01 12 23 34 45 56 67 70 07 35",
  "01 01 01 01 01 01 01 01 01 01",
  "10 20 30 40 50 60 70 71 72 73",
  "02 13 24 02 20 31 42 04 40 21",
])("the arrows of %s are in view, meet their boxes and keep apart", (flows) => {
  const { view, size, boxes, arrows } = drawn(flows);
  const ends = arrows.flatMap(({ start, tip }) => [start, tip]);
  for (const [at, { x, y }] of ends.entries()) {
    const box = boxes[Number(flows.replaceAll(" ", "")[at])];
    assert(box);
    expect(Math.abs(y - box.y - size.height / 2)).toBeLessThanOrEqual(size.height / 2);
    expect(ends.filter((end) => Math.hypot(end.x - x, end.y - y) < 8)).toHaveLength(1);
  }
  for (const { disc } of arrows) {
    expect(disc.x - DISC).toBeGreaterThan(view.x);
    expect(disc.x + DISC).toBeLessThan(view.x + view.width);
    expect(ends.filter(({ y }) => Math.abs(y - disc.y) <= DISC)).toEqual([]);
    const near = arrows.filter((other) => Math.abs(other.disc.x - disc.x) <= 2 * DISC);
    if (disc.x !== 0) expect(near).toHaveLength(1);
  }
});
