// Makes reports with the npc program, and opens them as local files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { npc, openPage, repository } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "npc-report-"));
after(() => rmSync(folder, { recursive: true }));

/**
 * @param {import("node:test").TestContext} context
 * @param {string} script A path in the repository, or the name of a script beside the tests.
 * @param {number} ticks
 */
export function openReport(context, script, ticks, fragment = "") {
  const report = join(folder, `${basename(script)}-${ticks}.html`);
  if (!existsSync(report)) {
    const path = script.includes("/") ? script : `tests/page/${script}.npc`;
    const run = spawnSync(npc, ["run", path, "--ticks", `${ticks}`, "--report", report], {
      encoding: "utf8",
      cwd: repository,
    });
    assert.ok(existsSync(report), run.error ?? run.stderr);
  }
  return openPage(context, `${pathToFileURL(report)}${fragment}`);
}
