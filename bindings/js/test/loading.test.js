import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { _, fetchFrom, NpcError, term, World } from "npc-lang";
import { load, run, texts } from "./common.js";

const FILES = {
  "town/main.npc": "\uFEFF:- write(once).\r\n:- include('../lib/a #1.npc').\r\n",
  "lib/a #1.npc": ":- include('b.npc').  :- sheet('cast.csv', villager(id)).",
  "lib/b.npc": "deep(yes).",
  "lib/cast.csv": "Id\r\nAda\r\nBo\r\n",
};
const read = (path) => FILES[path] ?? assert.fail("no such file");

function assertTown(world) {
  assert.equal(world.holds(term("deep", "yes")), true);
  assert.equal(world.query(term("villager", _)).length, 2);
  assert.deepEqual(texts(world.tick()), ["once"]);
}

test("includes and sheets come from any kind of loader, once each", async () => {
  for (const loader of [read, (path) => Buffer.from(read(path)), async (path) => read(path)]) {
    const asked = [];
    const counting = (path) => asked.push(path) && loader(path);
    assertTown(await World.load("town/main.npc", { loader: counting }));
    assert.deepEqual(asked.sort(), Object.keys(FILES).sort());
    const world = await World.load([]);
    await world.extend("town/main.npc", loader);
    assertTown(world);
  }
});

test("fetchFrom reads its folder and nothing else", async (context) => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const text = FILES[decodeURIComponent(url).replace("/game/", "")];
    response.writeHead(text ? 200 : 404).end(text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  const loader = fetchFrom(`${site}/game`);
  assertTown(await World.load("town/main.npc", { loader }));
  await assert.rejects(World.load("gone.npc", { loader }), /gone.npc answered 404/);
  for (const path of ["../a.npc", "/a.npc", "%2e%2e/a.npc", `${site}/a.npc`]) {
    await assert.rejects(load(`:- include('${path}').`, { loader }), NpcError);
  }
  assert.deepEqual(
    asked.filter((url) => !url.startsWith("/game/")),
    [],
  );
});

test("a file that cannot be read is an error at its include, with the loader's reason", async () => {
  const loaders = [
    [undefined, /no loader was given/],
    [read, /gone.npc: no such file/],
    [async (path) => read(path), /gone.npc: no such file/],
    [() => undefined, /expected text or bytes, not undefined/],
  ];
  for (const [loader, message] of loaders) {
    const error = await load("\n:- include('gone.npc').", { loader }).catch((error) => error);
    assert.match(error.message, message);
    assert.equal(error.diagnostics[0].place.line, 2);
  }
});

test("errors and warnings have places", async () => {
  const error = await load("ok.\nbroken(.").catch((error) => error);
  assert.ok(error instanceof NpcError);
  assert.deepEqual(error.diagnostics[0].place, { file: "test.npc", line: 2, column: 7 });
  assert.match(error.message, /test.npc:2:7/);
  const [warning] = (await load("at(Jim, bar).")).warnings;
  assert.deepEqual([warning.severity, warning.place.column], ["warning", 4]);
});

test("settings take effect", async () => {
  const roll = async (seed) =>
    texts(run(await load(":- X is random(1000000), write(X).", { seed }), 1));
  assert.deepEqual(await roll(5), await roll(5n));
  assert.notDeepEqual(await roll(2n ** 64n - 1n), await roll(2n ** 64n - 2n));

  const strict = await load("health(ann, 3).", { strict: true });
  assert.throws(() => strict.add(term("helth", "ann", 1)), /did you mean health\/2/);

  const imp = await load("spin :- spin.\nnpc imp steps spin.", { limits: { turn_work: 500 } });
  const { diagnostic } = imp.tick().find(({ kind }) => kind === "error");
  assert.deepEqual([diagnostic.severity, diagnostic.place.file], ["error", "test.npc"]);
  assert.ok(imp.tickWork < 1000);
});

test("bad settings are refused", async () => {
  const refusals = [
    [{ sede: 1 }, /no option called sede/],
    [{ seed: -1 }, /seed must be a whole number/],
    [{ seed: 0.5 }, /seed must be a whole number/],
    [{ detail: "all" }, /detail must be one of/],
    [{ limits: { turnWork: 1 } }, /no limit called `turnWork`/],
  ];
  for (const [options, message] of refusals) await assert.rejects(load("", options), message);
});

test("a missing npc.wasm is an error, and the right place can be given afterwards", () => {
  const program = `
    import { locateWasm, World } from "npc-lang";
    locateWasm("gone.wasm");
    await World.load([]).catch((error) => console.log(error.message));
    locateWasm(new URL("npc.wasm", import.meta.resolve("npc-lang")));
    console.log((await World.load([])).now);`;
  const output = execFileSync("node", ["--input-type=module", "-e", program], { encoding: "utf8" });
  assert.match(output, /^cannot start gone.wasm: .*\n0\n$/);
});
