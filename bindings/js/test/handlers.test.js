import assert from "node:assert/strict";
import { test } from "node:test";
import * as npc from "npc-lang";
import { _, RUNNING, term } from "npc-lang";
import { load, pause, run, sample, texts } from "./common.js";
import { expected, play } from "./story.js";

const LAKE = `
  :- host_action(fish/2).
  action fish(Who, Catch) causes has(Who, Catch) says "{Who} lands a {Catch}.".
  npc ann steps do(fish(ann, _)).`;
const pike = { result: term("fish", "ann", "pike") };

/** A lake whose actions end when the test says. */
async function lake() {
  const casts = [];
  const fish = (_args, context) =>
    new Promise((resolve, reject) => casts.push({ ...context, resolve, reject }));
  return [await load(LAKE, { actions: { "fish/2": fish } }), casts];
}

test("the stealth story", async () => {
  assert.deepEqual(await play(npc, sample), expected(await sample("stealth.out")));
});

test("an action ends with each outcome, at once, by a promise or by its ticket", async () => {
  const outcomes = [
    [pike, "output", /Ann lands a pike/],
    [{ failure: "the lake is frozen" }, "action_failed", /the lake is frozen/],
    [false, "action_failed", /./],
  ];
  for (const [outcome, kind, text] of outcomes) {
    for (const returned of [outcome, Promise.resolve(outcome), RUNNING]) {
      const world = await load(LAKE, { actions: { "fish/2": () => returned } });
      const events = world.tick();
      if (returned === RUNNING) {
        const [{ ticket, npc }] = world.tickets();
        assert.equal(npc, "ann");
        assert.deepEqual([world.finish(ticket, outcome), world.finish(ticket)], [true, false]);
      }
      await pause();
      assert.match(texts([...events, ...world.tick()], kind).join(), text);
      assert.equal(world.holds(term("has", "ann", "pike")), outcome === pike);
    }
  }
});

test("a bad handler fails its action, is reported once, and harms nothing", async () => {
  let world;
  const overflow = () => overflow() + 1;
  const handlers = [
    [() => assert.fail("snapped"), /snapped/],
    [() => assert.fail("a\0b"), /a\0b/],
    [async () => assert.fail("snapped later"), /snapped later/],
    [() => 7, /must end with .* not 7/],
    [async () => ({ reason: "typo" }), /keys \{reason\}/],
    [() => ({ result: term("fish", null) }), /argument 1 of fish/],
    [() => world.tick(), /cannot call its own world/],
    [() => world.free(), /cannot call its own world/],
    [overflow, /call stack/],
  ];
  for (const [handler, message] of handlers) {
    const errors = [];
    world = await load(LAKE, { actions: { "fish/2": handler }, onError: (e) => errors.push(e) });
    const events = world.tick();
    await pause();
    assert.equal(texts([...events, ...run(world, 2)], "action_failed").length, 1);
    assert.equal(errors.length, 1);
    assert.match(errors[0].message, message);
  }
});

test("an onError that throws loses no events", async () => {
  const world = await load(LAKE, { actions: { "fish/2": () => assert.fail("snapped") } });
  assert.throws(() => world.tick(), /snapped/);
  assert.match(texts(world.takeEvents(), "action_failed")[0], /snapped/);
});

test("predicates answer queries, and bad answers are reported", async () => {
  let answer;
  const other = await load("near(owl).");
  const world = await load(":- host_predicate(sees/2).", {
    predicates: { "sees/2": (args) => answer(args) },
  });
  const seen = (what) => world.query(term("sees", "ann", what)).map(({ args }) => args[1]);
  answer = ([who]) => [
    [who, 2n ** 60n],
    ["bob", "cat"],
    [who, "dog"],
  ];
  assert.deepEqual(seen(_), [2n ** 60n, "dog"]);
  answer = ([, what]) => other.holds(term("near", what));
  assert.deepEqual([seen("owl"), seen("cat")], [["owl"], []]);
  assert.equal(world.query(world.parse("member(X, [owl, cat, owl]), sees(ann, X)")).length, 2);
  for (answer of [() => {}, async () => true, () => ["ann", "cat"], () => [["ann"]]]) {
    assert.throws(
      () => seen(_),
      /sees\/2 must return true, false or an array of answers, each an array of 2/,
    );
  }
});

test("a stable predicate is asked again only after invalidate", async () => {
  let calls = 0;
  const script = ":- host_predicate(dark/0, [stable]).  npc bat steps wait(dark), write(out).";
  const world = await load(script, { predicates: { "dark/0": () => ++calls > 1 } });
  assert.deepEqual([texts(run(world, 5)), calls], [[], 1]);
  world.invalidate("dark");
  assert.deepEqual(texts(run(world, 2)), ["out"]);
});

test("a missing handler is reported, unless it is null or there are none", async () => {
  await assert.rejects(load(LAKE, { actions: { "fsh/2": () => {} } }), /host_action\(fish\/2\)/);
  await assert.rejects(load(LAKE, { actions: { fish: () => {} } }), /needs its arity/);
  for (const options of [{}, { actions: { "fish/2": null } }]) {
    const world = await load(`${LAKE} fish(_, boot).`, options);
    assert.deepEqual(texts(run(world, 3)), ["Ann lands a boot.\n"]);
  }
});

test("despawning and freeing abort an action, whose outcome is then ignored", async () => {
  for (const end of [(world) => world.despawn("ann") && world.tick(), (world) => world.free()]) {
    const [world, casts] = await lake();
    world.tick();
    assert.equal(casts[0].signal.aborted, false);
    end(world);
    assert.equal(casts[0].signal.aborted, true);
    casts[0].reject(casts[0].signal.reason);
    await pause();
  }
});

test("an action that was running in a save is taken up again", async () => {
  const [world, casts] = await lake();
  world.tick();
  const [later, laterCasts] = await lake();
  for (const [each, all] of [
    [world, casts],
    [later, laterCasts],
  ]) {
    each.restore(world.save());
    run(each, 2);
    const { ticket, restored, signal } = all.at(-1);
    assert.deepEqual([ticket, restored, signal.aborted], [casts[0].ticket, true, false]);
  }
  assert.deepEqual([casts.length, laterCasts.length, casts[0].signal.aborted], [2, 1, true]);
  laterCasts[0].resolve(pike);
  await pause();
  assert.deepEqual(texts(later.tick()), ["Ann lands a pike.\n"]);
});

test("a promise from before a rewind cannot end the action that now has its ticket", async () => {
  const [world, casts] = await lake();
  const snapshot = world.snapshot();
  world.tick();
  world.rewind(snapshot);
  world.tick();
  assert.equal(casts[0].ticket, casts[1].ticket);
  casts[0].resolve(false);
  await pause();
  casts[1].resolve(pike);
  await pause();
  assert.deepEqual(texts(world.tick()), ["Ann lands a pike.\n"]);
});

test("a reload keeps the handlers and the running action", async () => {
  const [world, casts] = await lake();
  world.tick();
  const edited = await load(LAKE.replace("lands", "nets"));
  assert.deepEqual(world.reload(edited), []);
  assert.throws(() => edited.tick(), /has been freed/);
  assert.throws(() => world.reload(world), /from itself/);
  casts[0].resolve(pike);
  await pause();
  assert.deepEqual([texts(world.tick()), casts.length], [["Ann nets a pike.\n"], 1]);
});

test("an answer with too few brackets is shown as it should be", async () => {
  const world = await load(":- host_predicate(near/1). :- host_predicate(sees/2).", {
    predicates: { "near/1": () => ["bea"], "sees/2": () => ["bea", 2] },
  });
  assert.throws(() => world.query(term("near", _)), /Return \[\["bea"\]\], not \["bea"\]/);
  assert.throws(() => world.query(term("sees", _, _)), /Return \[\["bea", 2\]\]/);
});

test("a handler for an action that is not declared is reported once, as it is performed", async () => {
  const script = `action wave(_) says "Hi.".  npc ann steps do(wave(ann)), do(wave(ann)).`;
  const world = await load(script, { actions: { "wave/1": () => {}, "spare/1": () => {} } });
  assert.throws(() => run(world, 3), /add `:- host_action\(wave\/1\)\.`/);
  assert.deepEqual(texts(run(world, 5)), ["Hi.\n", "Hi.\n"]);
});

test("a strict world reports each handler that is not declared as it loads", async () => {
  const errors = [];
  await load(LAKE, {
    strict: true,
    predicates: { "sees/2": () => true },
    actions: { "fish/2": () => {}, "wave/1": () => {}, "nap/1": null },
    onError: ({ message }) => errors.push(message.match(/`(.*)`/)[1]),
  });
  assert.deepEqual(errors, [":- host_predicate(sees/2).", ":- host_action(wave/1)."]);
});
