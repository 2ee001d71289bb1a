/** The modules that need no browser, against the program and the shell. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { quote } from "../../server/playground/core/commands.js";
import { History } from "../../server/playground/core/history.js";
import { formatJson, getAt, lineAt, pointerTo } from "../../server/playground/core/json.js";

function picker(seed) {
  return (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
}

const AWKWARD = [
  "a",
  "a/b",
  "~",
  "'",
  '"',
  "\\",
  " ",
  "$(id)",
  "`",
  "\n",
  "{,}",
  ":",
  "é水",
  "*",
  "!",
];

function randomJson(pick, depth) {
  const size = pick([0, 1, 2, 5]);
  const some = () => Array.from({ length: size }, () => randomJson(pick, depth - 1));
  const leaf = () => pick([1, -2.5e-9, true, null, pick(AWKWARD)]);
  const object = () => Object.fromEntries(some().map((value) => [pick(AWKWARD), value]));
  return (depth ? pick([some, object, object]) : leaf)();
}

const pathsIn = (json) =>
  Object.entries(typeof json === "object" ? (json ?? {}) : {}).flatMap(([key, value]) =>
    [[], ...pathsIn(value)].map((rest) => [key, ...rest]),
  );

test("formatted JSON reads back, and a pointer leads to its line", () => {
  const pick = picker(1);
  for (let round = 0; round < 60; round++) {
    const json = randomJson(pick, 3);
    assert.deepEqual(JSON.parse(formatJson(json)), json);
    for (const path of pathsIn(json)) {
      const marked = structuredClone(json);
      getAt(marked, path.slice(0, -1))[path.at(-1)] = "here";
      for (const text of [formatJson(marked), JSON.stringify(marked, null, 1)]) {
        const expected = text.split("\n").findIndex((line) => line.includes('"here"')) + 1;
        assert.equal(lineAt(text, pointerTo(path)), expected);
        assert.equal(lineAt(text, pointerTo([...path, "absent"])), expected);
      }
    }
  }
});

test("the shell reads a quoted word as it was", () => {
  const pick = picker(3);
  const words = Array.from({ length: 300 }, () => pick(AWKWARD) + pick(AWKWARD) + pick(AWKWARD));
  const said = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(quote).join(" ")}`]);
  assert.deepEqual(said.toString().split("\0").slice(0, -1), words);
});

test("one gesture is one step of undo", () => {
  const history = new History(0);
  for (const value of [1, 2, 3]) history.record(value, "drag");
  history.endGesture();
  history.record(4, "drag");
  const after = (step) => (history[step](), history.value);
  assert.deepEqual(["undo", "undo", "undo", "redo", "redo"].map(after), [3, 0, 0, 3, 4]);
});
