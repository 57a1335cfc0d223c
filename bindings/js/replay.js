// Does what `npc run --save --events` does, for tests/platforms to compare with it.

import { readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { World } from "./dist/node.js";

const text = /** @type {const} */ ({ type: "string", default: "" });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ticks: text, seed: text, budget: text, "max-memory": text, save: text, events: text },
});

const world = await World.load(positionals.slice(1), {
  loader: (path) => readFile(path),
  detail: "trace",
  seed: Number(values.seed),
  limits: values["max-memory"] ? { memory_bytes: Number(values["max-memory"]) } : {},
});
const batches = [world.takeEvents()];
const hasHalted = () => batches.at(-1)?.some((event) => event.kind === "halted");
while (world.now < Number(values.ticks) && !hasHalted()) {
  batches.push(world.tick(Number(values.budget) || undefined));
  if (world.isIdle) break;
}
await writeFile(values.save, world.save());
await writeFile(
  values.events,
  batches.flat().map((event) => `${event.json}\n`),
);
