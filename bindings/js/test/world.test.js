import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { _, term, World } from "npc-lang";
import { load, root, run, texts } from "./common.js";

const INN = `
  quantity coins(_Who) min 0.
  coins(abe, 4).  at(abe, inn).  at(bo, inn).
  action work(Who) causes coins(Who) += 3 takes 2 says "{Who} toiled.".
  action fly(Who) needs has(Who, wings) causes aloft(Who).
  :- dynamic(has/2).
  hide at(bo, _) from abe.
  npc abe steps achieve(coins(abe) >= 10).`;
const flatten = ({ text, reasons }) => [text, ...reasons.flatMap(flatten)];

test("events and saves are those of the npc command", async (context) => {
  const folder = mkdtempSync(`${tmpdir()}/npc-js-`);
  context.after(() => rmSync(folder, { recursive: true }));
  const script = `${root}/bindings/sample/guard.npc`;
  const files = ["--events", `${folder}/events`, "--save", `${folder}/save`];
  execFileSync(`${root}/target/release/npc`, ["run", script, "--seed", "7", ...files]);
  const world = await World.load(script, { loader: readFileSync, seed: 7, detail: "trace" });
  const events = [];
  while (!world.isIdle) events.push(...world.tick());
  const lines = events.map(({ json }) => `${json}\n`).join("");
  assert.equal(lines, readFileSync(`${folder}/events`, "utf8"));
  assert.equal(world.save(), readFileSync(`${folder}/save`, "utf8"));
});

test("the fields of events agree with their JSON", async () => {
  const script = `${INN}
    reaction jump on bang for abe steps together([do(fly(abe)), sleep(1)]).
    npc bo steps sleep(9), halt.`;
  const world = await load(script, { detail: "trace" });
  const events = world.tick();
  world.notify(_, "bang");
  events.push(...run(world, 12));
  for (const { kind, tick, npc, subject, strand, json } of events) {
    const line = JSON.parse(json);
    assert.deepEqual([kind, tick, npc ?? null], [line.event, line.tick, line.npc]);
    assert.equal(subject && world.write(subject), line.action ?? line.goal);
    assert.equal(strand && world.write(strand), line.strand);
  }
  assert.ok(new Set(events.map(({ kind }) => kind)).size >= 14);
});

test("facts, queries and quantities", async () => {
  const world = await load(INN);
  const places = (options) => world.query(term("at", _, _), options).map(({ args }) => args.join());
  assert.deepEqual([places({ most: 1 }), places({ seenBy: "abe" })], [["abe,inn"], ["abe,inn"]]);
  world.replace(term("at", "abe", _), term("at", "abe", "mill"));
  world.add(term("at", "cy", "well"));
  world.remove(term("at", "bo", _));
  assert.deepEqual(places(), ["abe,mill", "cy,well"]);
  assert.throws(() => world.change([term("at", _, _)], [3]), { name: "NpcError" });
  world.change([term("at", "cy", _)], [term("at", "di", "inn")]);
  assert.deepEqual(places(), ["abe,mill", "di,inn"]);
  assert.equal(world.amount(term("coins", "abe")), 4);
  assert.equal(world.amount(term("*", 0.5, 4)), 2);
  assert.equal(world.amount(term("+", 2n ** 53n, 1)), 2n ** 53n + 1n);
  assert.deepEqual(world.expectations(), [term("fact", term("/", "has", 2))]);
  assert.throws(() => world.query("nothing"), /nothing\/0/);
});

test("plans, queues and reasons", async () => {
  const world = await load(INN);
  const work = term("work", "abe");
  const { actions, cost } = world.plan("abe", world.parse("coins(abe) >= 10"));
  assert.deepEqual([actions, cost > 0], [[work, work], true]);
  assert.equal(
    world.plan("abe", world.parse("coins(abe) >= 10"), [world.parse("coins(abe) < 6")]).found,
    false,
  );
  assert.match(flatten(world.plan("abe", term("aloft", "abe")).why).join(), /wings/);
  world.tick();
  const [{ running, plan, priority }] = world.queues("abe");
  assert.deepEqual([running, plan, priority], [work, [work], 0]);
  assert.match(flatten(world.why("abe")).join(), /work\(abe\)/);
  assert.match(JSON.stringify(world.whyNot("abe", term("fly", "abe"))), /"test.npc","line":5/);
});

test("directing NPCs and the player", async () => {
  const [world, cave] = [await load(`${INN} player(bo).`), await load("")];
  assert.match(flatten(world.perform(term("fly", "bo"))).join(), /wings/);
  assert.deepEqual([world.perform(term("work", "bo")), world.isPerforming], [undefined, true]);
  world.spawn("cy", [term("sleep", 5), term("write", "late")]);
  world.order("cy", term("write", "first"));
  world.setPace("abe", 0);
  assert.deepEqual(texts(run(world, 3)).sort(), ["You toiled.\n", "first"]);
  world.moveNpc("cy", cave);
  assert.deepEqual([cave.npcs(), texts(run(cave, 9))], [["cy"], ["late"]]);
  assert.deepEqual([world.despawn("abe"), world.despawn("abe")], [true, false]);
});

test("a budget puts off turns and searches", async () => {
  const world = await load(
    `${INN} npc bee(N) when between(1, 300, N) steps achieve(coins(bee(N)) >= 9000).`,
  );
  const before = world.work;
  world.tick(2000);
  assert.ok(world.missed().length > 0 && world.searching().length > 0);
  assert.equal(world.work - before, world.tickWork);
  for (const budget of [0, 1.5, NaN, "9"]) assert.throws(() => world.tick(budget), RangeError);
});

test("beliefs", async () => {
  const world = await load(
    "remember at(T, P) for Who when at(Who, P) about T.  at(dog, yard).  npc dog.",
  );
  const fact = term("at", "cat", "loft");
  const believes = () => world.beliefs("dog").some(({ args }) => args[1].args[0] === "cat");
  assert.deepEqual([world.tell("dog", "dog", fact), believes()], [true, true]);
  world.forget("dog", fact);
  assert.equal(believes(), false);
});

test("language and narration", async () => {
  const world = await load(INN, { detail: "narration" });
  const text =
    'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "{Who} toiled."\nmsgstr "{Who} bosse."\n';
  assert.deepEqual(world.setLanguage({ name: "fr.po", text }), []);
  const { line, text: said } = run(world, 2).find(({ kind }) => kind === "narrated");
  assert.deepEqual(
    [said, line.template, line.values],
    ["Abe bosse.", "{Who} toiled.", { Who: "abe" }],
  );
  assert.match(line.id, /^work-/);
  world.setLanguage(null);
  assert.deepEqual(texts(run(world, 2)), ["Abe toiled.\n"]);
});

test("saves, snapshots and checksums", async () => {
  const [world, other] = [await load(INN), await load(INN)];
  world.tick();
  const [save, snapshot, checksum] = [world.save(), world.snapshot(), world.checksum()];
  run(world, 3);
  assert.notEqual(world.checksum(), checksum);
  assert.throws(
    () => other.restore(save.slice(0, -9)),
    ({ diagnostics }) => diagnostics[0].code === "damaged-save",
  );
  assert.deepEqual([other.restore(save), world.rewind(snapshot)], [[], []]);
  assert.deepEqual(
    [other.checksum(), world.checksum(), snapshot.save()],
    [checksum, checksum, save],
  );
  snapshot.free();
  snapshot.free();
  assert.throws(() => world.rewind(snapshot), /snapshot has been freed/);
  world.replace(term("coins", "abe", _), term("coins", "abe", 5));
  const [note] = world.reload(await load(INN.replace("abe, 4", "abe, 9")));
  assert.equal(note.code, "edit-not-applied");
});

test("text that looks like code is refused as a whole fact or goal, but not as an argument", async () => {
  const world = await load(INN);
  const code = "at(bea, home)";
  const calls = [
    ...["add", "remove", "invalidate", "query", "holds", "amount", "perform"].map((name) => [
      name,
      code,
    ]),
    ...["replace", "forget", "spawn", "notify", "order", "whyNot", "plan"].map((name) => [
      name,
      "abe",
      code,
    ]),
    ["change", [], [code]],
    ["tell", "abe", "bo", code],
  ];
  for (const [name, ...args] of calls) {
    assert.throws(() => world[name](...args), /use world.parse\(\) or term\(\)/, name);
  }
  world.add(term("note", code));
  assert.deepEqual(world.query(term("note", _)), [term("note", code)]);
});

test("a reload without await says so", async () => {
  const world = await load(INN);
  assert.throws(() => world.reload(load(INN)), /not a promise: write reload\(await World.load/);
});
