// Reads scripts and their includes, and hands them to the library with the settings.

import type { Callbacks, Pointer } from "./abi.js";
import { call, type Call } from "./call.js";
import { describe, NpcError, reasonOf, refuseOptions, whole } from "./errors.js";
import type { Library } from "./library.js";
import { download } from "./module.js";
import { toBytes, type Contents } from "./room.js";

/** A path for the loader to read, or a script with the name that messages call it. */
export type Script = string | { readonly name: string; readonly text: Contents };

/** Reads a file, or throws. Scripts choose the paths, so the loader decides what they may read. */
export type Loader = (path: string) => Contents | PromiseLike<Contents>;

export type Limit =
  | "source_bytes"
  | "nesting"
  | "include_depth"
  | "turn_work"
  | "directive_work"
  | "search_states"
  | "memory_bytes"
  | "text_bytes"
  | "facts"
  | "atoms"
  | "world_bytes"
  | "npcs"
  | "queues"
  | "buffered_events"
  | "output_bytes";

/** In the order of `npc_builder_detail`. */
const DETAILS = ["output", "actions", "trace", "narration"] as const;

export interface Settings {
  /** Without one, scripts can include only the standard library. */
  readonly loader?: Loader;
  /** The seed of the world's random numbers. It is 0 by default. */
  readonly seed?: number | bigint;
  /** Which events are reported. It is `"actions"` by default. */
  readonly detail?: (typeof DETAILS)[number];
  /** Refuse facts and events that the scripts do not know. */
  readonly strict?: boolean;
  /** Take a good plan without proving it the cheapest. */
  readonly quick?: boolean;
  readonly limits?: Readonly<Partial<Record<Limit, number | bigint>>>;
}

/** A loader that fetches files from one folder of a site, and from nowhere else. */
export function fetchFrom(folder: string | URL): Loader {
  const base = new URL(folder, (globalThis as { location?: Location }).location?.href);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  return (path) => {
    const parts = path.split(/[/\\]/);
    if (parts.includes("..") || parts.includes("")) throw new Error(`it is outside ${base.href}`);
    // A reload must see the edit, and not the browser's old copy.
    return download(new URL(parts.map(encodeURIComponent).join("/"), base), { cache: "no-cache" });
  };
}

function configure(io: Call, builder: Pointer, settings: Omit<Settings, "loader">): void {
  const { seed = 0, detail = "actions", strict, quick, limits = {}, ...unknown } = settings;
  refuseOptions(unknown);
  if (!DETAILS.includes(detail)) {
    throw new RangeError(`detail must be one of ${DETAILS.join(", ")}, not ${describe(detail)}`);
  }
  io.c.npc_builder_detail(builder, DETAILS.indexOf(detail));
  io.c.npc_builder_seed(builder, whole("seed", seed));
  io.c.npc_builder_strict(builder, Boolean(strict));
  io.c.npc_builder_quick(builder, Boolean(quick));
  for (const [name, value] of Object.entries(limits)) {
    io.check(io.c.npc_builder_limit(builder, io.text(name), whole(name, value)));
  }
}

function noLoader(): never {
  throw new Error("no loader was given");
}

/** The files of one load. Each is read once. */
class Files implements Callbacks {
  readonly #read = new Map<string, Uint8Array>();
  readonly #asked = new Set<string>();
  readonly #reading: Promise<void>[] = [];
  readonly #faults = new Map<string, unknown>();

  constructor(
    private readonly library: Library,
    private readonly loader: Loader,
  ) {}

  /** The file, if it is here. If not, it is sent for. */
  get(path: string): Uint8Array | undefined {
    if (!this.#asked.has(path)) {
      this.#asked.add(path);
      const read = async (): Promise<void> => {
        const contents = this.loader(path);
        const isLater = typeof contents === "object" && "then" in contents;
        this.#read.set(path, toBytes(isLater ? await contents : contents));
      };
      const reading = read().catch((error: unknown) => void this.#faults.set(path, error));
      if (!this.#read.has(path)) this.#reading.push(reading);
    }
    return this.#read.get(path);
  }

  load(path: string, file: Pointer): boolean {
    const bytes = this.get(path);
    try {
      const append = (io: Call): boolean =>
        !!bytes && io.check(io.c.npc_file_append(file, ...io.contents(bytes)));
      return call(this.library, {}, append);
    } catch (error) {
      this.#faults.set(path, error);
      return false;
    }
  }

  /** Waits for the files that have been sent for, and says whether there were any. */
  async arrivals(): Promise<boolean> {
    return (await Promise.all(this.#reading.splice(0))).length > 0;
  }

  /** The library knows only that a file was not found. This adds what the loader said. */
  explain(error: NpcError): NpcError {
    if (this.#faults.size === 0) return error;
    const lines = [...this.#faults].map(([path, fault]) => `${path}: ${reasonOf(fault)}`).sort();
    const [cause] = this.#faults.values();
    return new NpcError([error.message, ...lines].join("\n"), error.diagnostics, { cause });
  }
}

/**
 * Lets `consume` make a builder with these scripts. The library cannot wait for a file, so a load that
 * has had to send for some fails, which changes nothing, and is tried again when they have come.
 */
export async function load<T>(
  library: Library,
  scripts: Script | readonly Script[],
  { loader = noLoader, ...settings }: Settings,
  consume: (io: Call, build: () => Pointer) => T,
): Promise<T> {
  const files = new Files(library, loader);
  const all = [scripts].flat();
  for (const script of all) if (typeof script === "string") files.get(script);
  await files.arrivals();

  const build = (io: Call): Pointer => {
    const builder = io.c.npc_builder_new();
    try {
      configure(io, builder, settings);
      io.c.npc_builder_loader(builder, io.c.npc_wasm_loader(), 0);
      for (const script of all) {
        const { name, text } =
          typeof script === "string" ? { name: script, text: files.get(script) } : script;
        if (typeof script === "string" && !text) throw new NpcError("cannot read a script");
        io.check(io.c.npc_builder_source(builder, io.text(name), ...io.contents(text as Contents)));
      }
    } catch (error) {
      io.c.npc_builder_free(builder);
      throw error;
    }
    return builder;
  };
  for (;;) {
    try {
      return call(library, files, (io) => consume(io, () => build(io)));
    } catch (error) {
      if (!(error instanceof NpcError)) throw error;
      if (!(await files.arrivals())) throw files.explain(error);
    }
  }
}
