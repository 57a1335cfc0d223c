// The scripts that can be opened: the user's own, the tutorial's and the examples.
//
// Only the user's own ever change. The first edit to any other makes it one of them.

import { element } from "../../src/tools/page/dom.js";
import { isProject } from "./link.js";
import { notify, part } from "./page.js";
import { keys, read, write } from "./storage.js";

/** @import { Project } from "./messages.js" */

/** @type {Project} */
const BLANK = {
  title: "New script",
  files: [{ name: "script.npc", text: 'npc owl steps writeln("Hoot.").\n' }],
};
/** @type {[heading: string, Project[]][]} */
const GIVEN = [
  ["Start afresh", [BLANK]],
  ["Tutorial", TUTORIAL],
  ["Examples", EXAMPLES],
];
/** The key of a user's script is this, and then when it was made. */
const OWN = "own/";

const givenKey = (/** @type {Project} */ project) => `given/${project.title}`;
const ownKeys = () =>
  keys()
    .filter((key) => key.startsWith(OWN))
    .sort()
    .reverse();

/** @returns {Project | undefined} */
function find(/** @type {string} */ key) {
  const given = GIVEN.flatMap(([, projects]) => projects).find((one) => givenKey(one) === key);
  try {
    const project = given ?? JSON.parse(read(key) ?? "");
    return isProject(project) ? project : undefined;
  } catch {
    return undefined;
  }
}

function newKey() {
  let time = Date.now();
  while (read(OWN + time) !== null) time += 1;
  return OWN + time;
}

export class Shelf {
  #list = part("scripts", HTMLSelectElement);
  #onOpen;
  #key = "";
  /** The open script as this tab last read or wrote it. @type {string | null} */
  #stored = null;
  #isSaved = true;

  /** @param {(project: Project) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    this.#list.addEventListener("change", () => {
      notify();
      if (!this.#mayLeave() || !this.#open(this.#list.value)) this.#draw();
    });
    addEventListener("storage", () => this.#draw());
    addEventListener("beforeunload", (event) => this.#isSaved || event.preventDefault());
  }

  get key() {
    return this.#key;
  }

  get isOwn() {
    return this.#key.startsWith(OWN);
  }

  /** Opens what this tab had open, or else any tab. It is false on a first visit. */
  reopen() {
    return [read("open", "sessionStorage"), read("open")].some((key) => key && this.#open(key));
  }

  /** The tavern has the most to look at. */
  openShowpiece() {
    this.#open(givenKey(EXAMPLES.find(({ title }) => title === "tavern") ?? BLANK));
  }

  /** Opens a script from a link as one of the user's own. */
  adopt(/** @type {Project} */ project) {
    if (!this.#mayLeave()) return;
    const same = ownKeys().find((key) => read(key) === JSON.stringify(project));
    if (same && this.#open(same)) return;
    this.#key = "";
    this.save(project);
    this.#onOpen(project);
  }

  save(/** @type {Project} */ project) {
    // If another tab has changed it meanwhile, both versions are kept.
    const isCopy = !this.isOwn || read(this.#key) !== this.#stored;
    const key = isCopy ? newKey() : this.#key;
    this.#isSaved = write(key, JSON.stringify(project));
    this.#stored = read(key);
    if (isCopy) this.#choose(key);
    if (!this.#isSaved) {
      notify(
        "This browser's storage is full or off, so your work is not saved. Share makes a link that has it.",
      );
    }
  }

  /** Deletes the open script, if the user is sure. */
  remove() {
    if (!confirm("Delete this script for good?")) return;
    write(this.#key, null);
    if (!ownKeys().some((key) => this.#open(key))) this.openShowpiece();
    this.#list.focus();
  }

  #mayLeave() {
    return this.#isSaved || confirm("Your work could not be saved. Leave it all the same?");
  }

  #open(/** @type {string} */ key) {
    const project = find(key);
    if (!project) return false;
    [this.#stored, this.#isSaved] = [read(key), true];
    this.#choose(key);
    this.#onOpen(project);
    return true;
  }

  #choose(/** @type {string} */ key) {
    this.#key = key;
    write("open", key);
    write("open", key, "sessionStorage");
    this.#draw();
  }

  #draw() {
    const { isOwn } = this;
    const own = [...new Set([...ownKeys(), ...(isOwn ? [this.#key] : [])])].map((key) => {
      const made = new Date(Number(key.slice(OWN.length)));
      const when = made.toLocaleString([], {
        month: "short",
        day: "numeric",
        hour: "numeric",
        minute: "2-digit",
      });
      return new Option(`${find(key)?.title.slice(0, 60) ?? "Not saved"} (yours, ${when})`, key);
    });
    const given = GIVEN.map(([label, projects]) =>
      element(
        "optgroup",
        { label },
        ...projects.map((one) => new Option(one.title, givenKey(one))),
      ),
    );
    const yours = own.length ? [element("optgroup", { label: "Your scripts" }, ...own)] : [];
    this.#list.replaceChildren(...yours, ...given);
    this.#list.value = this.#key;
    part("delete", HTMLElement).hidden = !isOwn;
  }
}
