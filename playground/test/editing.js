import assert from "node:assert/strict";
import { test } from "node:test";
import { linkTo, visit } from "./browser.js";

test("colours and problems are in the right place after letters of several bytes", async (context) => {
  const tab = await visit(context, await linkTo('% é😀\r\nholding(tom, "😀ü").  goal(1).\r\n'));
  await tab.sees("#problems", "No problems");
  await tab.append("npc tom steps wait(holdng(tom, _Thing)).");
  await tab.sees("#problems", "1 problem");
  await tab.sees(".npc-variable", "_Thing");
  assert.equal((await tab.texts(".cm-lintRange")).join(""), "holdng(tom, _Thing)");
  assert.deepEqual(await tab.texts(".npc-keyword"), ["npc", "steps"]);
  assert.deepEqual(await tab.texts(".npc-quoted"), ['"😀ü"']);
  await tab.page.click("#problems");
  await tab.sees(".cm-panel-lint", "did you mean holding/2?");
});

test("a problem in an included file is shown in that file", async (context) => {
  const script = ":- include('parts/cast.npc').\n:- sheet('ages.csv', age(name, years)).";
  const files = { "parts/cast.npc": "npc tom.\nat(tom inn).", "ages.csv": "Name,Years\nTom,41\n" };
  const tab = await visit(context, await linkTo(script, files));
  await tab.sees("#tabs .has-problems", "parts/cast.npc");
  await tab.sees("#broken", "parts/cast.npc:2");
  await tab.page.click("#problems");
  await tab.sees(".cm-content", "at(tom inn).");
  await tab.replace("npc tom.");
  await tab.sees("#problems", "No problems");
  await tab.enter("age(tom, Years)", "Years = 41.");
});

test("completion has the script's names, the built-in ones and the keywords", async (context) => {
  const tab = await visit(
    context,
    await linkTo("% 😀\n% Goes about.\naction wander(_Who).\nwanted(tom).\n"),
  );
  await tab.sees("#problems", "problem");
  const offers = ".cm-tooltip-autocomplete li";
  await tab.append("npc tom ");
  await tab.page.keyboard.type("ste");
  await tab.sees(`${offers}[aria-selected]`, "steps");
  await tab.page.keyboard.type("ps do(wan");
  await tab.sees(".cm-completionInfo", "Goes about.");
  assert.deepEqual(await tab.texts(offers), ["wander(_Who)"]);
  await tab.page.click(offers);
  await tab.sees(".cm-content", "do(wander)");
  await tab.append(", ");
  await tab.page.keyboard.type("finda");
  await tab.sees(offers, "findall(");
});

test("a script's text stays text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const script = `% ${markup}\nnpc '${markup}' steps writeln("${markup}"), '<b>'.`;
  const tab = await visit(context, await linkTo(script, { [markup]: "" }));
  await tab.sees("#tabs", markup);
  await tab.sees("#viewer", markup);
  await tab.enter(`writeln("${markup}")`, markup);
  assert.equal(await tab.page.$("img[src=x]"), null);
});

test("the keyboard reaches all the controls, and passes through the editor", async (context) => {
  const tab = await visit(context, await linkTo("player(me). npc owl steps writeln(hoot)."));
  await tab.sees("#viewer", "hoot");
  const reached = [];
  while (reached.at(-1) !== "line" && reached.length < 30) {
    await tab.page.keyboard.press("Tab");
    reached.push(
      await tab.page.evaluate(
        () => document.activeElement?.id || document.activeElement?.ariaLabel,
      ),
    );
  }
  const wanted = [
    "scripts",
    "delete",
    "share",
    "run",
    "step",
    "restart",
    "stop",
    "speed",
    "test.npc",
    "line",
  ];
  assert.deepEqual(
    reached.filter((name) => wanted.includes(name ?? "")),
    wanted,
  );
});

test("at 400 pixels each side fits, with the controls and the prompt", async (context) => {
  const tab = await visit(context);
  await tab.page.setViewport({ width: 400, height: 750 });
  await tab.sees("#viewer", "Bram");
  for (const side of ["script", "world"]) {
    await tab.page.click(`#show-${side}`);
    const hidden = await tab.page.$$eval(`#top button, select#speed, #line, #${side}`, (nodes) =>
      nodes
        .filter((node) => {
          const { left, right, top, bottom, width } = node.getBoundingClientRect();
          const found = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
          return width > 0 && (right > 400 || bottom > 750 || !node.contains(found));
        })
        .map((node) => node.id),
    );
    assert.deepEqual(hidden, []);
  }
});

test("the divider follows the pointer and the arrow keys", async (context) => {
  const { page } = await visit(context, await linkTo("player(me)."));
  const width = () => page.$eval("#script", (node) => node.clientWidth);
  await page.hover("#divider");
  await page.mouse.down();
  await page.mouse.move(700, 400);
  await page.mouse.up();
  assert.equal(await width(), 700);
  await page.focus("#divider");
  await page.keyboard.press("ArrowRight");
  assert.equal(await width(), 728);
});

test("at 400 pixels the script's side says what the first problem is", async (context) => {
  const tab = await visit(context, await linkTo("holding(tom, cup).\n"));
  await tab.page.setViewport({ width: 400, height: 750 });
  await tab.page.click("#show-script");
  await tab.append("npc tom steps wait(holdng(tom, _Thing)).");
  await tab.sees("#first-problem", "did you mean holding/2?");
  await tab.page.waitForSelector("#first-problem", { visible: true });
  await tab.replace("npc tom.");
  await tab.page.waitForSelector("#first-problem", { hidden: true });
});

test("the viewer goes along when a new script's text is replaced", async (context) => {
  const endless = (/** @type {string} */ name) => `npc ${name} steps while(true, sleep(1)).`;
  const tab = await visit(context, await linkTo(endless("ann")));
  const scrolls = () =>
    tab.page.waitForFunction(() => Number(document.querySelector(".scroller")?.scrollLeft) > 300);
  await tab.page.select("#speed", "30");
  await scrolls();
  await tab.page.select("#scripts", "given/New script");
  await tab.sees("#viewer", "Hoot.");
  await tab.sees("#status", "Nothing more can happen.");
  await tab.replace(endless("mia"));
  await tab.sees(".character option:checked", "mia");
  await scrolls();
  await tab.page.select(".character select", "owl");
  await tab.sees(".character", "owl is not in the world now.");
  assert.doesNotMatch(await tab.text(".character"), /Go there|error/);
});
