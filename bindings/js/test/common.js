import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { World } from "npc-lang";

/** The clone of the repository. These tests also run from a copy, beside the installed package. */
export const root = process.env.REPOSITORY ?? fileURLToPath(new URL("../../..", import.meta.url));

export const sample = (name) => readFile(`${root}/bindings/sample/${name}`, "utf8");

/** A world that throws what its handlers throw, unless the options say otherwise. */
export function load(text, options = {}) {
  const onError = (error) => {
    throw error;
  };
  return World.load({ name: "test.npc", text }, { onError, ...options });
}

export const run = (world, ticks) => Array.from({ length: ticks }, () => world.tick()).flat();

export const texts = (events, kind = "output") =>
  events.filter((event) => event.kind === kind).map((event) => event.text);

/** Lets promises settle. */
export const pause = () => new Promise((done) => setImmediate(done));

/** Has `watch` see the exports of each instance of the library before the package does. */
export function watchInstances(watch) {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    if (instance.exports?.npc_version) watch(instance.exports);
    return instance;
  };
}
