import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as npc from "npc-lang";
import { _, term } from "npc-lang";
import { load, pause, run, sample, texts, watchInstances } from "./common.js";
import { expected, play } from "./story.js";

// Every address in this file is above 2 GiB, as the library never uses pages that it did not ask for.
let memory;
watchInstances((exports) => (memory = exports.memory).grow(2 ** 15));
const size = () => memory.buffer.byteLength;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

const BUSY = `
  :- host_predicate(sees/2).  :- host_action(poke/2).
  action poke(Who, What) needs sees(Who, What) causes poked(What) says "{Who} pokes.".
  npc imp steps while(true, [either(do(poke(imp, _)), sleep(1))]).`;

test("the story runs at high addresses", async () => {
  assert.deepEqual(await play(npc, sample), expected(await sample("stealth.out")));
  assert.ok(size() > 2 ** 31);
});

test("memory stays level, when calls succeed and when they fail", async () => {
  const long = { string: "é".repeat(2000) };
  let pokes = 0;
  const world = await load(BUSY, {
    detail: "trace",
    onError() {},
    predicates: { "sees/2": ([who]) => [[who, [long, term("f", long)]]] },
    actions: {
      "poke/2": (args) =>
        pokes++ % 2 ? { result: term("poke", ...args) } : { result: [long, null] },
    },
  });
  async function round() {
    for (let frame = 0; frame < 10; frame++) {
      world.tick();
      world.replace(term("note", _), term("note", [long, [long]]));
      world.why("imp");
      world.plan("imp", term("poked", _));
      assert.throws(() => world.replace([long], term("note", [long], undefined)));
      assert.throws(() => world.add(long));
    }
    const snapshot = world.snapshot();
    world.restore(snapshot.save());
    snapshot.free();
    world.reload(await load(BUSY));
    (await load(BUSY)).free();
    await assert.rejects(load(`${BUSY} broken(`));
    await assert.rejects(npc.World.load([{ name: "big", text: " ".repeat(1e5) }, "gone.npc"]));
  }
  for (let count = 0; count < 5; count++) await round();
  const before = size();
  for (let count = 0; count < 15; count++) await round();
  assert.equal(size(), before);
  assert.ok(pokes > 100);
});

test("a forgotten world is freed in the end", async () => {
  const before = size();
  for (let count = 0; count < 20; count++) {
    (await load("")).add(term("note", "x".repeat(1e6)));
    await pause();
    collectGarbage();
    await pause();
  }
  assert.ok(size() - before < 1e7);
});

test("memory can grow inside a handler", async () => {
  const [text, before] = ["x".repeat(1.5e7), size()];
  const world = await load(":- host_predicate(big/2).", {
    predicates: { "big/2": () => [[text, "after"]] },
  });
  assert.ok(world.query(term("big", _, "after"))[0].args[0] === text);
  assert.ok(size() > before);
});

test("running out of memory stops the old worlds, and a new one can be loaded", async () => {
  const world = await load("npc hog steps findall(N, between(1, 3000000, N), _).");
  memory.grow(2 ** 16 - size() / 2 ** 16);
  assert.throws(() => world.tick(), /npc has stopped.*out of memory/);
  assert.throws(() => world.save(), /npc has stopped/);
  world.free();
  assert.deepEqual(texts(run(await load(":- write(again)."), 1)), ["again"]);
});
