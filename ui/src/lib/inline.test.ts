import { expect, test } from "vitest";
import { runsOf } from "./inline";

const marked = (text: string) =>
  runsOf(text).flatMap((run) => (run.kind === "text" ? [] : `${run.kind} ${run.text}`));

test.each([
  ["See https://example.org/a?b=1.", ["link https://example.org/a?b=1"]],
  ["(at http://example.org/Kant_(person))", ["link http://example.org/Kant_(person)"]],
  ["[your bank](https://example.org/é)", ["link https://example.org/é"]],
  ['<img src="https://example.org/a.png">', ["link https://example.org/a.png"]],
  ["javascript:alert(1) file:///etc/hosts <script>x</script>", []],
  ["**Cache:** call `get()`", ["strong Cache:", "code get()"]],
  ["2**8 and 2**16, or a lone ` and **", []],
])("%s", (text, expected) => {
  expect(marked(text)).toEqual(expected);
});

test("text around a link is kept to the letter", () => {
  const text = " <b>a</b> ![x](https://example.org/x.png),\n\nb ";
  expect(runsOf(text).reduce((all, run) => all + run.text, "")).toBe(text);
});
