import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { examples, tutorial } from "../build/scripts.js";

/** A folder with these files, for the length of a test. */
function folderWith(
  /** @type {import("node:test").TestContext} */ context,
  /** @type {Record<string, string>} */ files,
) {
  const folder = mkdtempSync(join(tmpdir(), "npc-playground-"));
  context.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "parts"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test("an example comes with the files and the sheets that it includes", (context) => {
  const folder = folderWith(context, {
    "old_inn.npc": ":- include('parts/cast.npc').",
    "parts/cast.npc": ":- sheet('cast.csv', person(name)).",
    "parts/cast.csv": "Name\nTom",
    "parts/unused.npc": "",
  });
  const found = examples(folder).map(({ title, files }) => [
    title,
    ...files.map(({ name }) => name),
  ]);
  assert.deepEqual(found, [["old inn", "old_inn.npc", "parts/cast.npc", "parts/cast.csv"]]);
});

test("a step of the tutorial has each file as it is by then", (context) => {
  const fence = (/** @type {string} */ text) => `\`\`\`prolog\n${text}\n\`\`\`\n`;
  const page = [
    "# Tutorial\n## One\n",
    fence("% file: a.npc\nold."),
    "## Two\n",
    fence("% file: a.npc\nnew."),
    fence("% run: npc run\n% file: b.npc\n:- include('a.npc')."),
    "## The end\n",
  ];
  const steps = tutorial(join(folderWith(context, { "page.md": page.join("") }), "page.md"));
  assert.deepEqual(
    steps.map(({ title, files }) => [title, ...files.map(({ text }) => text.trim())]),
    [
      ["One", "old."],
      ["Two", ":- include('a.npc').", "new."],
    ],
  );
});
