// Opens reports as local files in Chromium, and uses them as a reader would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const here = fileURLToPath(new URL(".", import.meta.url));
const npc = process.env.NPC ?? join(here, "../../target/release/npc");
const folder = mkdtempSync(join(tmpdir(), "npc-report-"));
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  // Chromium has no sandbox for root, as whom containers run.
  args: process.getuid() === 0 ? ["--no-sandbox"] : [],
  defaultViewport: { width: 1400, height: 800 },
  pipe: true,
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs a script and opens its report. The test fails on any error in the page, and any request. */
async function open(context, script, ticks) {
  const report = join(folder, `${script}.html`);
  const options = ["run", join(here, `${script}.npc`), "--ticks", ticks, "--report", report];
  const run = spawnSync(npc, options, { encoding: "utf8" });
  assert.ok([0, 1].includes(run.status), run.error ?? run.stderr);
  const [page, url, trouble] = [await browser.newPage(), pathToFileURL(report).href, []];
  page.on("pageerror", (error) => trouble.push(error));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.url() !== url && trouble.push(request.url()));
  context.after(() => assert.deepEqual(trouble, []));
  await page.goto(url);
  return page;
}

const text = (page, selector) => page.$eval(selector, (node) => node.innerText);
const frame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** Moves the mouse over the first lanes until it is on this label, and clicks. */
async function clickOn(page, label) {
  const place = await page.$eval("#scroller", (scroller, wanted) => {
    const { left, top, right } = scroller.getBoundingClientRect();
    for (let y = top; y < top + 250; y += 4) {
      for (let x = left; x < right; x += 4) {
        scroller.dispatchEvent(new MouseEvent("mousemove", { clientX: x, clientY: y }));
        if (scroller.title === wanted) return [x + 2, y + 2];
      }
    }
    return null;
  }, label);
  assert.ok(place, `nothing on the timeline is called ${label}`);
  await page.mouse.click(...place);
  return text(page, "#details");
}

test("a branch has a lane of its own, and is no character", async (context) => {
  const page = await open(context, "ball", "8");
  assert.match(await text(page, "#summary"), /^2 characters/);
  assert.match(await clickOn(page, "dance(ann)"), /ann: branch 1[^]*waltz/i);
});

test("a click on an action shows its reason, its plan and the facts changed", async (context) => {
  const page = await open(context, "guard", "12");
  assert.match(await text(page, "#summary"), /3 characters.*1 interruption.*2 problems/);
  const details = await clickOn(page, "walk(guard,yard)");
  for (const part of ["ticks 1 to 2", "watch", "walk(guard,tower)", "− at(guard,gate)", "+ at(guard,yard)"]) {
    assert.ok(details.includes(part), `${part} is not in:\n${details}`);
  }
  assert.equal(await text(page, "#details .current"), "walk(guard,yard)");
  assert.match(await text(page, "#lines .current"), /Guard walks to the yard/);
});

test("interruptions, failures and errors say what happened", async (context) => {
  const page = await open(context, "guard", "12");
  assert.match(await clickOn(page, "alarm"), /reaction to noise/);
  assert.match(await clickOn(page, "alarm interrupts watch"), /guard · interruption · tick 4/);
  assert.match(await clickOn(page, "walk(guard,tower)"), /cancelled/);
  await page.keyboard.press("Escape");
  await page.click("#next-problem");
  assert.match(await text(page, "#details"), /thief · failed step[^]*needs at\(thief/);
  await page.click("#next-problem");
  assert.match(await text(page, "#details"), /clerk · error[^]*guard\.npc:18/);
});

test("the keyboard reaches the items, and a reload keeps the selection", async (context) => {
  const page = await open(context, "guard", "12");
  await page.focus("#scroller");
  for (const key of ["ArrowRight", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await text(page, "#details h2"), "walk(guard,tower)");
  await page.goto(page.url());
  assert.equal(await text(page, "#details h2"), "walk(guard,tower)");
});

test("a script's text stays text", async (context) => {
  const page = await open(context, "markup", "3");
  await page.type("#search", "</script>\n");
  const details = await text(page, "#details");
  for (const part of ["<b id=broken>&amp;", "</script><script>", "</pre><hr>", "<Img src=x", "/*script*/"]) {
    assert.ok(details.includes(part), `${part} is not in:\n${details}`);
  }
  assert.equal(await page.evaluate(() => window.broken ?? document.querySelector("img, hr")), null);
});

test("200 NPCs and 1,000 ticks can be searched, filtered and zoomed", async (context) => {
  const page = await open(context, "crowd", "1000");
  assert.match(await text(page, "#summary"), /200 characters · ticks 1 to 1,000 · 199,000 actions/);
  await page.click("#next-problem");
  assert.match(await text(page, "#details"), /straggler · failed step · tick 990/);
  assert.ok(await page.$eval("#scroller", (node) => node.scrollLeft > 0 && node.scrollTop > 0));

  await page.click("#zoom-fit");
  await frame(page);
  assert.ok(await page.$eval("#scroller", (node) => node.scrollWidth <= node.clientWidth));
  await page.type("#npc-filter", "walker(137)");
  await page.type("#search", "arrive\n");
  assert.equal(await text(page, "#details h2"), "arrive(walker(137))");
  // The size of the page must not follow the size of the run.
  assert.ok((await page.$$eval("*", (nodes) => nodes.length)) < 2000);
});
