// The page over a real `npc run --inspect`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { PANEL, cursorOf, fill, npc, openPage, press, repository, shows, textOf } from "./browser.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "puppeteer-core" */

/**
 * Starts a game, and opens its inspector.
 * @param {TestContext} context
 * @param {string} script
 * @param {...string} options
 */
async function inspect(context, script, ...options) {
  const game = spawn(npc, ["run", script, "--inspect", "--delay", "40", ...options], {
    cwd: repository,
    stdio: ["ignore", "ignore", "pipe"],
  });
  context.after(() => game.kill("SIGKILL"));
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    let printed = "";
    game.stderr.on("data", (part) =>
      /inspector is at (\S+)\s/
        .exec((printed += part))
        ?.slice(1)
        .forEach(resolve),
    );
    game.on("error", reject).on("close", () => reject(new Error(printed)));
  });
  const page = await openPage(context, url);
  await shows(page, ".summary", /watched/);
  return { page, game, url };
}

const TOWN = "tests/page/town.npc";

/** @param {Page} page */
const lastTickOf = (page) => page.$eval("input[type=range]", (node) => Number(node.max));

/**
 * Waits until the page has had this many more updates, each with a later tick.
 * @param {Page} page
 */
async function letRun(page, updates = 3) {
  for (let count = 0; count < updates; count++) {
    const isPast = (/** @type {number} */ tick) =>
      Number(document.querySelector("[type=range]")?.getAttribute("max")) > tick;
    await page.waitForFunction(isPast, { polling: 30 }, await lastTickOf(page));
  }
}

test("at the world's tick a character has scores, why, why not and beliefs", async (context) => {
  const { page } = await inspect(context, TOWN);
  await shows(page, ".goals", /work line 11\s+2\.5\s+(ready|running)/);
  await press(page, "Why not retire?");
  await shows(page, ".answer", /its when is false[^]*town\.npc:12/);
  await fill(page, "A goal, an action", "go(ann, cellar)\n");
  await shows(page, ".answer", /needs way\(gate,cellar\)/);
  await fill(page, "A goal, an action", "go(ann,\n");
  await shows(page, ".answer .error", /never closed/);
  await page.select("select", "bob");
  await shows(page, PANEL, /town\.npc:15 npc bob[^]*at\(bob,yard\)[^]*true/);
  assert.match(await textOf(page, PANEL), /may only look/);
  assert.equal(await page.$("[aria-label^='Before a goal']"), null);
});

test("the cursor follows the world until it is moved, and again after Now", async (context) => {
  const { page } = await inspect(context, TOWN);
  await letRun(page);
  await press(page, "Previous tick");
  const tick = await cursorOf(page);
  await letRun(page);
  assert.equal(await cursorOf(page), tick);
  assert.match(await textOf(page, PANEL), /from the recording[^]*ann is doing sweep\(ann\)[^]*come from the world/);
  await press(page, "Now");
  await shows(page, PANEL, /from the world\s+GOALS/);
  assert.ok((await cursorOf(page)) > tick);
});

test("a query cannot change the world, and may be asked as an NPC", async (context) => {
  const { page } = await inspect(context, TOWN);
  await letRun(page);
  await press(page, "Query");
  await fill(page, "A query", "assertz(at(ann, moon))\n");
  await shows(page, "[role=log] .error", /error/);
  await fill(page, "A query", "at(ann, Where), X = '<hr>'\n");
  await shows(page, "[role=log] section", /\nWhere = gate,\s+X = '<hr>'$/);
  await page.click(".choice");
  await fill(page, "A query", "at(cat, yard)\n");
  await shows(page, "[role=log] section", /as ann\s+false/);
  assert.equal(await page.$("hr"), null);
});

test("one NPC is held before an action while the others go on", async (context) => {
  const { page } = await inspect(context, TOWN, "--allow-changes");
  await fill(page, "Before a goal", "sweap\n");
  await shows(page, `${PANEL} .error`, /did you mean sweep/);
  await fill(page, "Before a goal", "sweep\n");
  await shows(page, ".notices", /ann is held before sweep\(ann\)/);
  await shows(page, ".goals", /work line 11\s+2\.5\s+held/);
  assert.match(await textOf(page, ".queue"), /^work\s+held/);
  const sweepers = async () => {
    await letRun(page, 1);
    const from = await lastTickOf(page);
    await letRun(page);
    const lines = [...(await textOf(page, ".story")).matchAll(/(\d+)\s+(\w+) sweeps/g)];
    return [...new Set(lines.filter((line) => Number(line[1]) > from).map((line) => line[2]))].sort();
  };
  assert.deepEqual(await sweepers(), ["Bob"]);
  await press(page, "Remove the hold");
  await press(page, "Release ann");
  await shows(page, ".notices", /^$/);
  assert.ok(await page.$(".npc-viewer :focus"));
  assert.deepEqual(await sweepers(), ["Ann", "Bob"]);
});

test("a fact that is followed has a history and a graph", async (context) => {
  const { page } = await inspect(context, TOWN);
  await press(page, "Facts");
  await fill(page, "A name, or a pattern", "gold\n");
  await shows(page, `${PANEL} .error`, /no facts such as gold/);
  await fill(page, "A name, or a pattern", "coins(bob, _)\n");
  await shows(page, ".changes", /\+ coins\(bob,\d+\) from \d+, by bob, with sweep/);
  assert.match(await textOf(page, ".key"), /^coins\(bob,_\) \d+$/);
  await press(page, "Stop following");
  await shows(page, PANEL, /from the time that you follow it/);
});

test("a quantity is followed by its name, and has no value before that", async (context) => {
  const { page } = await inspect(context, TOWN);
  await letRun(page);
  await press(page, "Facts");
  await fill(page, "A name, or a pattern", "coins(bob)\n");
  await shows(page, PANEL, /Following coins\(bob,_\)/);
  await shows(page, ".key", /^coins\(bob,_\) \d+$/);
  await fill(page, "Go to tick", "0\n");
  await shows(page, ".key", /^coins\(bob,_\) not recorded$/);
  await fill(page, "A name, or a pattern", "bob\n");
  await shows(page, PANEL, /Only the name of a fact[^]*coins\(bob,/);
  assert.equal(await page.$(`${PANEL} .error`), null);
});

test("of 10,000 NPCs the first few are watched, and any other can be found", async (context) => {
  const { page } = await inspect(context, "tests/page/city.npc");
  await shows(page, ".summary", /^8 of 10,000 NPCs watched · 0 actions/);
  await press(page, "Watch");
  assert.ok((await page.$$eval("*", (nodes) => nodes.length)) < 500);
  await fill(page, "Find an NPC", "may");
  await press(page, "mayor", PANEL);
  await shows(page, ".summary", /^9 of 10,000 NPCs watched · [1-9]/);
  await press(page, "citizen(1)", PANEL);
  await shows(page, ".summary", /^8 of/);
  await page.reload();
  await shows(page, ".summary", /^8 of/);
});

test("the map shows a live world, and a run that is over is said to be", async (context) => {
  const { page } = await inspect(context, "tests/page/manor.npc");
  await shows(page, "[aria-label=cellar]", /ann with key/);
  await shows(page, ".summary", /paused or over/);
});

test("updates leave alone the focus, typing, selected text and scrolling", async (context) => {
  const { page } = await inspect(context, TOWN);
  await fill(page, "A goal, an action", "at(ann, ");
  await letRun(page);
  await page.keyboard.type("yard)");
  assert.equal(await page.$eval("input:focus", (box) => box.value), "at(ann, yard)");
  await fill(page, "Go to tick", "1");
  await letRun(page);
  assert.equal(await page.$eval("input:focus", (box) => box.value), "1");
  await page.keyboard.press("Backspace");

  await page.focus(".scroller");
  await page.waitForFunction(() =>
    [...document.querySelectorAll(".story .rows, .scroller")].every((node) => node.scrollTop + node.scrollLeft > 400),
  );
  await page.$eval(".goals code", (node) => getSelection()?.selectAllChildren(node));
  await page.$$eval(".story .rows, .scroller", (nodes) => nodes.forEach((node) => node.scrollTo(0, 0)));
  const state = () =>
    page.evaluate(() => ({
      selected: String(getSelection()),
      scrolled: [...document.querySelectorAll(".story .rows, .scroller")].map(
        (node) => node.scrollTop + node.scrollLeft,
      ),
      firstLine: document.querySelector(".story .row:not(.more)")?.textContent,
    }));
  const before = await state();
  await letRun(page);
  assert.deepEqual(await state(), { selected: "work", scrolled: [0, 0], firstLine: before.firstLine });
});

test("a game that stops answering has one request waiting, and the page recovers", async (context) => {
  const { page, game } = await inspect(context, TOWN);
  await page.evaluate(() => {
    const [send, { dataset }] = [fetch, document.body];
    let waiting = 0;
    window.fetch = (...request) => {
      dataset.most = String(Math.max(Number(dataset.most ?? 0), ++waiting));
      return send(...request).finally(() => waiting--);
    };
  });
  await letRun(page);
  game.kill("SIGSTOP");
  await shows(page, ".notices", /not answering/);
  for (const tab of ["Facts", "Watch", "Character"]) await press(page, tab);
  game.kill("SIGCONT");
  await shows(page, ".notices", /^$/);
  await letRun(page);
  assert.equal(await page.evaluate(() => document.body.dataset.most), "1");

  game.kill("SIGKILL");
  await once(game, "close");
  await shows(page, ".notices", /has ended/);
  await press(page, "Previous tick");
  assert.match(await textOf(page, PANEL), /ann is doing sweep/);
});

test("a hidden tab asks for nothing, and catches up when it is shown", async (context) => {
  const { page, url } = await inspect(context, TOWN);
  const front = await openPage(context, url);
  await page.waitForFunction(() => document.hidden, { polling: 30 });
  let updates = 0;
  page.on("request", (request) => request.postData()?.includes('"update"') && updates++);
  await letRun(front, 8);
  // One may have been on its way.
  assert.ok(updates <= 1, `${updates} updates`);
  await page.bringToFront();
  await letRun(page, 3);
  assert.ok(updates >= 2);
});
