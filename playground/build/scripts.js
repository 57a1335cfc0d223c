// Reads the examples and the tutorial's steps from the repository.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";

/** @import { Project, ScriptFile } from "../src/messages.js" */

/** These comments tell the repository's tests how to run a script. */
const TEST_COMMENTS = /^% (run|file|exit): .*\n/gm;

const readText = (/** @type {string} */ path) =>
  readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/**
 * A script, and then each file that it names in quotes, and so on.
 * @param {string} script
 * @param {(name: string) => string | undefined} read
 * @returns {ScriptFile[]}
 */
function withIncluded(script, read) {
  const names = new Set([script]);
  for (const name of names) {
    for (const [, path] of read(name)?.matchAll(/\(\s*['"]([^'"\n]+)['"]/g) ?? []) {
      const joined = posix.join(posix.dirname(name), path);
      const found = [joined, `${joined}.npc`].find((one) => read(one) !== undefined);
      if (found) names.add(found);
    }
  }
  return [...names].map((name) => ({ name, text: read(name)?.replace(TEST_COMMENTS, "") ?? "" }));
}

/** @returns {Project[]} */
export function examples(/** @type {string} */ folder) {
  const read = (/** @type {string} */ name) => {
    const path = join(folder, name);
    return existsSync(path) && statSync(path).isFile() ? readText(path) : undefined;
  };
  const scripts = readdirSync(folder).filter((name) => name.endsWith(".npc"));
  return scripts.sort().map((name) => ({
    title: posix.basename(name, ".npc").replaceAll("_", " "),
    files: withIncluded(name, read),
  }));
}

/**
 * A step for each script that a section runs. If it runs none, its last script is the step.
 * @returns {Project[]}
 */
export function tutorial(/** @type {string} */ path) {
  /** Each file as the reader has it by now. @type {Map<string, string>} */
  const files = new Map();
  const sections = readText(path).split(/^## /m).slice(1);
  return sections.flatMap((section) => {
    const heading = section.slice(0, section.indexOf("\n"));
    const [run, others] = /** @type {ScriptFile[][][]} */ ([[], []]);
    for (const [, language, title, text] of section.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```$/gm)) {
      if (language !== "prolog" && !title) continue;
      const name = title || (text.match(/^% file: (.+)$/m)?.[1] ?? "example.npc");
      files.set(name, text);
      if (language !== "prolog") continue;
      (/^% run: /m.test(text) ? run : others).push(withIncluded(name, (one) => files.get(one)));
    }
    return (run.length ? run : others.slice(-1)).map((files, index) => ({
      title: index ? `${heading}, part ${index + 1}` : heading,
      files,
    }));
  });
}
