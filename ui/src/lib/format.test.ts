import { expect, test } from "vitest";
import {
  baseName,
  describeCheck,
  formatBytes,
  formatConfidence,
  formatEstimate,
  isProse,
  modelLabel,
} from "./format";

test.each([
  [0, "under a minute"],
  [61, "about 1 minute"],
  [19 * 60, "about 19 minutes"],
  [43 * 60, "about 45 minutes"],
  [4 * 3600 + 300, "about 4 hours"],
])("%i seconds are %s", (seconds, words) => {
  expect(formatEstimate(seconds)).toBe(words);
});

test.each([
  [12, "12 bytes"],
  [75_400, "75 KB"],
  [999_900, "1 MB"],
  [1.82e9, "1.82 GB"],
])("%i bytes are %s", (bytes, words) => {
  expect(formatBytes(bytes)).toBe(words);
});

test.each(["/a/plans", "/a/plans/", "C:\\a\\plans", "plans"])("%s is called plans", (path) => {
  expect(baseName(path)).toBe("plans");
});

test("code is told from prose by its ending", () => {
  expect(["Plan.MD", "a.pdf", "md.rs", "Makefile"].filter(isProse)).toEqual(["Plan.MD", "a.pdf"]);
});

test("a confidence or a judge is shown for no more than it is worth", () => {
  expect(formatConfidence({ confidence: null, reliable: false })).toBe("not known");
  expect(formatConfidence({ confidence: 0.99, reliable: false })).toBe("0.99 (unreliable)");
  expect(formatConfidence({ confidence: 0.4, reliable: true })).toBe("0.40");
  const check = { model: "small", passed: false, reads_requirements: false, right: 7, of: 12 };
  expect(describeCheck(check)).toMatch(/^Not fit to judge.*7 of 12/);
  expect(describeCheck({ ...check, reads_requirements: true })).toMatch(/^Partly fit/);
});

test.each([
  ["big@http://box:8080/v1", "big"],
  ["org/big@2024@https://box/v1", "org/big@2024"],
  ["/models/me@home/small.gguf", "small.gguf"],
])("the model %s is called %s", (model, label) => {
  expect(modelLabel(model)).toBe(label);
});
