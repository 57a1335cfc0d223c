import assert from "node:assert/strict";
import { test } from "node:test";
import { _, isCompound, term, toNumber } from "npc-lang";
import { load, run, texts } from "./common.js";

const world = await load("");
const echo = (value) => world.query(term("=", value, _))[0].args[1];

test("each kind of term means what the manual says, both ways", () => {
  const pairs = [
    ["gate", "gate"],
    ["'a. :- halt'", "a. :- halt"],
    ["''", ""],
    ["'Zoë of the long name 💂'", "Zoë of the long name 💂"],
    ["-3", -3],
    ["0.5", 0.5],
    ["1.0", { float: 1 }],
    ["-0.0", { float: -0 }],
    ["1.0e300", 1e300],
    ["9007199254740992.0", 2 ** 53],
    ["9007199254740991", 2 ** 53 - 1],
    ["9007199254740992", 2n ** 53n],
    ["-9007199254740993", -(2n ** 53n) - 1n],
    ["9223372036854775807", 2n ** 63n - 1n],
    ['"gate"', { string: "gate" }],
    ["[]", []],
    ["[a, [], [f(1)]]", ["a", [], [term("f", 1)]]],
    ["[a, f(b)|c]", term("[|]", "a", term("[|]", term("f", "b"), "c"))],
  ];
  for (const [text, value] of pairs) {
    assert.deepEqual(world.parse(text), value);
    assert.deepEqual(echo(structuredClone(value)), value);
  }
  assert.equal(echo("\uFEFFmarked"), "\uFEFFmarked");
  assert.equal(echo(-(2n ** 63n)), -(2n ** 63n));
  assert.equal(echo(7n), 7);
  assert.equal(world.write(term("f", "Old Mill", { float: 1 }, -0)), "f('Old Mill',1.0,0)");
});

test("helpers read terms", () => {
  assert.deepEqual([2, 2.5, { float: 2 }, 2n].map(toNumber), [2, 2.5, 2, 2]);
  assert.throws(() => toNumber("two"), /expected a number, not "two"/);
  const tests = [isCompound(term("f", 1)), isCompound(term("f", 1), "g"), isCompound(["f"])];
  assert.deepEqual(tests, [true, false, false]);
});

test("named variables are the same, and blanks are not", () => {
  const [x, blank] = [{ variable: "X" }, term("f", _)];
  assert.equal(world.holds(term("=", [x, x], [1, 2])), false);
  assert.equal(world.holds(term("=", [blank, blank], [term("f", 1), term("f", 2)])), true);
  const [one, other, again] = echo([x, _, x]);
  assert.deepEqual(one, again);
  assert.notDeepEqual(one, other);
});

test("what is not a term is refused, with its place", () => {
  const loop = [];
  loop.push(term("f", loop));
  const refusals = [
    [term("at", "ash", undefined), /argument 2 of at, not undefined/],
    [[1, true], /item 2 of a list, not true/],
    [null, /not null/],
    [{ x: 1, y: 2 }, /keys \{x, y\}/],
    [NaN, /NaN/],
    [{ float: Infinity }, /Infinity/],
    [2n ** 63n, /64 bits/],
    ["a\0b", /NUL/],
    [{ string: "a\uD83D" }, /lone surrogate at index 1/],
    [loop, /itself/],
    [Array(2 ** 22 + 1).fill(0), /4194304 parts/],
    [Array(70_000).fill(_), /65536 variables/],
  ];
  for (const [value, message] of refusals) assert.throws(() => world.write(value), message);
});

test("a NUL from a script does not cut its text short", async () => {
  const events = run(await load(String.raw`:- write('a\0\b').`), 1);
  assert.deepEqual(texts(events), ["a\uFFFDb"]);
  assert.equal(JSON.parse(events[0].json).text, "a\0b");
});

test("long lists and deep terms need no stack", () => {
  const size = 100_000;
  const list = Array.from({ length: size }, (_item, index) => index);
  assert.deepEqual(echo(list), list);
  let [deep, depth] = ["end", 0];
  for (let level = 0; level < size; level++) deep = level % 2 ? [deep] : term("f", deep, level);
  for (deep = echo(deep); deep !== "end"; deep = (deep.args ?? deep)[0]) depth++;
  assert.equal(depth, size);
});
