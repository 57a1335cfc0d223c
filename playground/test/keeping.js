import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { address, linkTo, visit } from "./browser.js";

const OWN = "Your scripts";

test("each example and each step of the tutorial loads and ticks", async (context) => {
  const tab = await visit(context, await linkTo("player(me)."));
  const [examples, steps] = [await tab.listed("Examples"), await tab.listed("Tutorial")];
  const files = readdirSync(new URL("../../examples", import.meta.url));
  assert.equal(examples.length, files.filter((name) => name.endsWith(".npc")).length);
  assert.ok(steps.length > 0);
  for (const key of [...examples, ...steps]) {
    await tab.page.select("#scripts", key);
    await tab.page.click("#step");
    await tab.enter("?- now(T), T > 0, X = ticked", "X = ticked");
    assert.equal(await tab.text("#error"), "", key);
  }
});

test("work survives a reload, another example and a link", async (context) => {
  const tab = await visit(context, await linkTo("first(link)."));
  await tab.append(" % mine");
  await tab.reload();
  await tab.sees(".cm-content", "first(link). % mine");

  const [step] = await tab.listed("Tutorial");
  await tab.page.select("#scripts", step);
  await tab.append("% also mine");
  await tab.page.select("#scripts", step);
  assert.doesNotMatch(await tab.text(".cm-content"), /mine/);

  await tab.page.goto(address + (await linkTo("second(link).")));
  await tab.sees(".cm-content", "second(link).");
  const own = await tab.listed(OWN);
  assert.equal(own.length, 3);
  await tab.page.select("#scripts", own[1]);
  await tab.sees(".cm-content", "% also mine");
  await tab.page.select("#scripts", own[2]);
  await tab.sees(".cm-content", "first(link). % mine");

  tab.page.once("dialog", (dialog) => dialog.accept());
  await tab.page.click("#delete");
  assert.deepEqual(await tab.listed(OWN), own.slice(0, 2));
});

test("two tabs that edit one script both keep their work", async (context) => {
  const one = await visit(context, await linkTo("shared."));
  const other = await visit(context, "", one.page.browserContext());
  await other.append(" other.");
  await one.page.bringToFront();
  await one.page.waitForFunction(() => JSON.stringify(localStorage).includes("other."));
  await one.append(" one.");
  await one.reload();
  await one.sees(".cm-content", "shared. one.");
  await other.page.bringToFront();
  await other.reload();
  await other.sees(".cm-content", "shared. other.");
});

test("the user is told when work cannot be saved", async (context) => {
  const tab = await visit(context, await linkTo("small."));
  await tab.page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await tab.append(` % ${"long ".repeat(50)}`);
  await tab.sees("#notice", "your work is not saved");
  tab.page.once("dialog", (dialog) => dialog.dismiss());
  await tab.page.select("#scripts", (await tab.listed("Examples"))[0]);
  assert.match(await tab.text(".cm-content"), /long long/);
});

test("a link carries every file to another browser", async (context) => {
  const tab = await visit(
    context,
    await linkTo(":- include('cast.npc').", { "cast.npc": "word('é😀')." }),
  );
  await tab.append(" npc owl steps word(W), writeln(W).");
  await tab.page.click("#share");
  await tab.sees("#notice", "holds the whole script");
  const link = await tab.page.$eval("input#link", (input) => input.value);
  const other = await visit(context, link.slice(address.length));
  await other.sees("#viewer", "é😀");
});

test("a damaged or enormous link gets a message, and the work stays open", async (context) => {
  const tab = await visit(context, await linkTo("my(work)."));
  const packed = (/** @type {string} */ text) =>
    `#script=${deflateSync(text).toString("base64url")}`;
  for (const [fragment, message] of [
    [(await linkTo("cut(short).")).slice(0, -9), "damaged"],
    [packed(" ".repeat(20_000_000)), "too large"],
    ["#script=%%%", "damaged"],
    [packed('{"title": "x", "files": [7]}'), "damaged"],
  ]) {
    await tab.page.goto(address + fragment);
    await tab.sees("#notice", message);
    await tab.page.click("#dismiss");
    assert.equal(await tab.text(".cm-content"), "my(work).");
  }
});
