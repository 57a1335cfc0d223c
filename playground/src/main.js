// Joins the editor, the running world, the shelf of scripts and the links.

import { useDivider } from "./divider.js";
import { Editor } from "./editor.js";
import { isLink, pack, unpack } from "./link.js";
import { Npc } from "./npc.js";
import { notify, onPress, part, setText, showSide } from "./page.js";
import { Runner } from "./runner.js";
import { Shelf } from "./shelf.js";
import { read, write } from "./storage.js";

/** Not every static host gives the media type that streaming asks for. */
async function compile() {
  const response = await fetch(new URL("npc.wasm", import.meta.url));
  if (!response.ok) throw new Error(`npc.wasm gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

const module = await compile().catch((error) => {
  setText("status", "");
  notify(`npc did not load: ${error.message}`);
  throw error;
});

let isFirstVisit = false;

// The editor has a worker of its own, so that it goes on helping while a script runs away.
const editor = new Editor(new Npc(module), {
  onChange() {
    shelf.save(editor.project);
    runner.edit();
  },
  restart: () => runner.restart(),
});

/** @type {Runner} */
const runner = new Runner(module, {
  project: () => editor.project,
  showPlace({ file, line }) {
    if (!editor.select(file, line))
      return notify(`That is line ${line} of ${file}, which has no tab here.`);
    showSide("script");
    editor.focus();
  },
  onLoading: (isLoading) => write("unfinished", isLoading ? shelf.key : null),
});

const shelf = new Shelf((project) => {
  editor.open(project);
  document.title = `${project.title} · npc playground`;
  if (read("unfinished") === shelf.key && shelf.isOwn) {
    return runner.clear("This did not finish loading last time. Run tries again.");
  }
  runner.clear();
  // A newcomer sees even a game move, with nothing to press.
  runner.restart({ runsGame: isFirstVisit });
});

async function followLink() {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  // A reload must bring back the user's edits, and not the link again.
  history.replaceState(null, "", location.pathname + location.search);
  notify();
  await unpack(fragment).then(
    (project) => shelf.adopt(project),
    (error) => notify(error.message),
  );
}

async function share() {
  const fragment = await pack(editor.project).catch((error) => notify(error.message));
  if (!fragment) return;
  const link = new URL(fragment, location.href).href;
  // A page that is not served securely has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  notify(
    isCopied
      ? "Copied. The link holds the whole script."
      : "Copy this link. It holds the whole script.",
    link,
  );
  part("link", HTMLInputElement).focus();
  part("link", HTMLInputElement).select();
}

useDivider();
onPress("share", share);
onPress("delete", () => shelf.remove());
onPress("show-script", () => showSide("script"));
onPress("show-world", () => showSide("world"));
onPress("dismiss", () => {
  notify();
  part("share", HTMLElement).focus();
});
addEventListener("hashchange", followLink);

await followLink();
if (!shelf.key && !shelf.reopen()) {
  isFirstVisit = true;
  shelf.openShowpiece();
  isFirstVisit = false;
}
