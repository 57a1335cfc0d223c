// The editor, with a tab for each file, and the problems that npc finds in them.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, openLintPanel, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { element } from "../../src/tools/page/dom.js";
import { language } from "./language.js";
import { onPress, part, setOn, setText } from "./page.js";

/** @import { Problem, Project } from "./messages.js" */
/** @import { Npc } from "./npc.js" */

/** The files are checked when typing has paused for this many milliseconds. */
const CHECK_DELAY = 300;

export class Editor {
  #npc;
  #extensions;
  #view = new EditorView({ parent: part("editor", HTMLElement) });
  #title = "";
  /** @type {{ name: string, state: EditorState, tab: HTMLElement }[]} */
  #files = [];
  #shown = 0;
  /** @type {Problem[]} */
  #problems = [];
  /** Goes up with each change, so that a check can tell that it is out of date. */
  #version = 0;

  /**
   * @param {Npc} npc
   * @param {{ onChange: () => void, restart: () => void }} actions
   */
  constructor(npc, { onChange, restart }) {
    this.#npc = npc;
    this.#extensions = [
      [lintGutter(), lineNumbers(), highlightActiveLineGutter(), EditorView.lineWrapping],
      [history(), bracketMatching(), closeBrackets(), indentUnit.of("    ")],
      keymap.of([{ key: "Mod-Enter", run: () => (restart(), true) }]),
      keymap.of(
        [closeBracketsKeymap, defaultKeymap, historyKeymap, searchKeymap, lintKeymap].flat(),
      ),
      EditorView.updateListener.of(({ state, docChanged }) => {
        this.#files[this.#shown].state = state;
        if (!docChanged) return;
        this.#checkAfter(CHECK_DELAY);
        onChange();
      }),
    ];
    onPress("problems", () => {
      this.#show(this.#problems[0].file);
      openLintPanel(this.#view);
    });
  }

  /** @returns {Project} */
  get project() {
    const files = this.#files.map(({ name, state }) => ({ name, text: state.doc.toString() }));
    return { title: this.#title, files };
  }

  /** @param {Project} project */
  open({ title, files }) {
    [this.#title, this.#problems] = [title, []];
    this.#files = files.map(({ name, text }, index) => {
      const extensions = [
        this.#extensions,
        name.endsWith(".csv") ? [] : language(this.#npc),
        EditorView.contentAttributes.of({ "aria-label": name }),
      ];
      const tab = element("button", {}, name);
      tab.addEventListener("click", () => this.#show(index));
      // npc skips a byte order mark, which would put each offset out by one.
      const state = EditorState.create({ doc: text.replace(/^\uFEFF/, ""), extensions });
      return { name, state, tab };
    });
    part("tabs", HTMLElement).replaceChildren(...this.#files.map(({ tab }) => tab));
    setText("problems", "");
    setText("first-problem", "");
    this.#show(0);
    this.#view.scrollDOM.scrollTop = 0;
    this.#checkAfter(0);
  }

  /** Selects a line, and says whether its file is one of the tabs. */
  select(/** @type {string} */ file, /** @type {number} */ line) {
    const index = this.#files.findIndex(({ name }) => name === file);
    if (index < 0) return false;
    this.#show(index);
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const effects = EditorView.scrollIntoView(from, { y: "center" });
    this.#view.dispatch({ selection: { anchor: to, head: from }, effects });
    return true;
  }

  focus() {
    this.#view.focus();
  }

  #show(/** @type {number} */ index) {
    this.#shown = index;
    this.#files.forEach(({ tab }, other) => (tab.ariaPressed = String(other === index)));
    this.#view.setState(this.#files[index].state);
  }

  #checkAfter(/** @type {number} */ delay) {
    const version = ++this.#version;
    setTimeout(async () => {
      if (version !== this.#version) return;
      const problems = await this.#npc.ask({ do: "check", project: this.project });
      if (version === this.#version) this.#mark(problems);
    }, delay);
  }

  #mark(/** @type {Problem[]} */ problems) {
    this.#problems = problems;
    this.#files.forEach((file, index) => {
      const own = problems.filter((problem) => problem.file === index);
      const change = setDiagnostics(file.state, own);
      if (index === this.#shown) this.#view.dispatch(change);
      else file.state = file.state.update(change).state;
      file.tab.classList.toggle("has-problems", own.length > 0);
    });
    const { length } = problems;
    setText("problems", `${length || "No"} problem${length === 1 ? "" : "s"}`);
    setOn("problems", length > 0);
    setText("first-problem", problems[0]?.message ?? "");
  }
}
