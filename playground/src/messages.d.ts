// What the page asks of the crate in `wasm`, and what it is told. Offsets count UTF-16 units.

export interface ScriptFile {
  name: string;
  text: string;
}

/** The first file is the script, and the others are there for it to include. */
export interface Project {
  title: string;
  files: ScriptFile[];
}

export interface Problem {
  /** An index into the project's files. */
  file: number;
  from: number;
  to: number;
  severity: "error" | "warning" | "info";
  message: string;
}

export interface Passage {
  kind: "output" | "remark" | "warning" | "error" | "typed";
  text: string;
}

/** How the world stands after a request, and the text that came of it. */
export interface Outcome {
  tick: number;
  /** The world has just been loaded, in place of any other. */
  isNew?: true;
  hasPlayer: boolean;
  isIdle: boolean;
  hasHalted: boolean;
  passages: Passage[];
}

/** An error leaves the world as it was. */
export type Change =
  | { do: "start" | "edit"; project: Project }
  | { do: "step" }
  | { do: "seek"; tick: number }
  | { do: "enter"; line: string };

export type Request =
  | Change
  | { do: "inspect"; request: object }
  | { do: "colour"; text: string }
  | { do: "check"; project: Project }
  | { do: "complete"; text: string; at: number };

export interface Answers extends Record<Change["do"], Outcome | { error: string }> {
  inspect: unknown;
  colour: [from: number, to: number, kind: string][];
  check: Problem[];
  complete: { label: string; type: string; detail: string; info: string }[];
}

declare global {
  /** The build puts these in, from the repository's examples and its tutorial. */
  const EXAMPLES: Project[];
  const TUTORIAL: Project[];
}
