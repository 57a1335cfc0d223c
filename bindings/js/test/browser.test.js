// Runs the installed package in Chromium, and the code of the manual's page as it is written.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { after, test } from "node:test";
import { root, sample } from "./common.js";
import { allOk } from "./depth.js";
import { expected } from "./story.js";

const tools = createRequire(`${root}/bindings/js/`);
const manual = readFileSync(`${root}/docs/engines/javascript.md`, "utf8");
const fences = (language) =>
  [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );

assert.ok(process.env.REPOSITORY, "this writes files beside the installed package: run .ci/js");
writeFileSync("guard.npc", fences("prolog")[0]);
writeFileSync("guard.mjs", fences("js")[0]);
writeFileSync("index.html", fences("html")[0]);
writeFileSync("stealth.npc", await sample("stealth.npc"));

const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const server = createServer(({ url }, response) =>
  readFile(`.${new URL(url, "file:").pathname}`).then(
    (body) => response.writeHead(200, { "content-type": TYPES[extname(url)] ?? "" }).end(body),
    () => response.writeHead(404).end(),
  ),
);
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await tools("puppeteer-core").launch({
  executablePath: process.env.CHROMIUM,
  // Chromium has no sandbox for root, as whom containers run.
  args: process.getuid() === 0 ? ["--no-sandbox"] : [],
  pipe: true,
});
after(async () => {
  await browser.close();
  server.close();
});

async function open(context) {
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  return page;
}

test("the manual's guard walks in a page", async (context) => {
  const page = await open(context);
  const left = `parseFloat(getComputedStyle(document.getElementById("ash")).left)`;
  await page.waitForFunction(`${left} > 200`);
  await page.waitForFunction(`document.getElementById("said").textContent`);
  assert.match(await page.$eval("#said", (said) => said.textContent), /^Ash: All's well.\n/);
  await page.waitForFunction(`${left} < 100`);
});

test("the manual's guard walks in Node", () => {
  assert.equal(execFileSync("node", ["guard.mjs"], { encoding: "utf8" }), fences("text")[0]);
});

test("the manual's TypeScript agrees with the package's types", () => {
  const files = fences("ts").map((code, index) => {
    writeFileSync(`manual${index}.mts`, code);
    return `manual${index}.mts`;
  });
  const options = "--strict --noEmit --noUncheckedIndexedAccess --module nodenext".split(" ");
  execFileSync("node", [tools.resolve("typescript/bin/tsc"), ...options, ...files], {
    stdio: "inherit",
  });
});

test("the story and the deep scripts run in a page and in a worker", async (context) => {
  const page = await open(context);
  const wanted = [expected(await sample("stealth.out")), allOk];
  assert.deepEqual(
    await page.evaluate(`import("./test/web.js").then((web) => web.result)`),
    wanted,
  );
  const inWorker = () =>
    new Promise((resolve) => {
      const worker = new Worker("test/web.js", { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve(message);
    });
  assert.deepEqual(await page.evaluate(inWorker), wanted);
});
