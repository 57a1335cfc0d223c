// One running instance of npc.wasm, and its memory.

import type { Callbacks, Exports, Pointer } from "./abi.js";
import { NpcError } from "./errors.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Library {
  /** The C API. Once a call has been cut off, every function throws. */
  readonly c: Exports;
  /** The `NpcGame` whose functions lead to `callbacks`. */
  readonly game: Pointer;
  /** Eight bytes for a result, to be read before the next call. */
  readonly cell: Pointer;
  callbacks: Callbacks = {};
  crash: NpcError | undefined;
  #panic: string | undefined;
  readonly #memory: WebAssembly.Memory;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  static async start(module: WebAssembly.Module): Promise<Library> {
    const host = {
      provides: (_data: Pointer, name: Pointer, arity: number) =>
        library.callbacks.provides?.(library.text(name), arity),
      answer: (_data: Pointer, goal: Pointer, answers: Pointer) =>
        library.callbacks.answer?.(goal, answers),
      start: (_data: Pointer, ticket: bigint, action: Pointer) =>
        library.callbacks.start?.(Number(ticket), action),
      cancel: (_data: Pointer, ticket: bigint) => library.callbacks.cancel?.(Number(ticket)),
      load: (_data: Pointer, path: Pointer, file: Pointer) =>
        library.callbacks.load?.(library.text(path), file),
      panicked: (message: Pointer, count: number) => {
        library.#panic = decoder.decode(library.bytes.subarray(message >>> 0).subarray(0, count));
      },
    };
    const library: Library = new Library(await WebAssembly.instantiate(module, { host }));
    return library;
  }

  private constructor({ exports }: WebAssembly.Instance) {
    this.#memory = exports.memory as WebAssembly.Memory;
    const guarded = Object.entries(exports).flatMap(([name, value]) =>
      typeof value === "function" ? [[name, this.#guard(value as () => unknown)]] : [],
    );
    this.c = Object.fromEntries(guarded) as Exports;
    this.c.npc_wasm_report_panics();
    this.game = this.c.npc_wasm_game();
    this.cell = this.c.npc_wasm_allocate(8) >>> 0;
  }

  /** An exception skips Rust's clean-ups, so nothing in the memory can be trusted after one. */
  #guard(call: (...args: unknown[]) => unknown): (...args: unknown[]) => unknown {
    return (...args) => {
      if (this.crash) throw this.crash;
      try {
        return call(...args);
      } catch (cause) {
        const reason = this.#panic ?? `it may be out of memory (${String(cause)})`;
        const message = `npc has stopped, and its worlds must be loaded again: ${reason}`;
        throw (this.crash ??= new NpcError(message, [], { cause }));
      }
    };
  }

  /** Any call may grow the memory, which empties the old views. So do not keep this. */
  get bytes(): Uint8Array {
    this.#refresh();
    return this.#bytes;
  }

  /** As `bytes`, for numbers. */
  get view(): DataView {
    this.#refresh();
    return this.#view;
  }

  #refresh(): void {
    if (this.#bytes.length > 0) return;
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.#view = new DataView(this.#memory.buffer);
  }

  /** Reads text that ends in a zero byte. */
  text(pointer: Pointer): string {
    const [bytes, start] = [this.bytes, pointer >>> 0];
    // Most text is a short name in ASCII, for which this is much quicker than the decoder.
    let text = "";
    for (let at = start; at < start + 12; at++) {
      const byte = bytes[at] ?? 0;
      if (byte === 0) return text;
      if (byte > 127) break;
      text += String.fromCharCode(byte);
    }
    const rest = bytes.subarray(start);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** Reads a string that the library returned, and frees it. */
  takeText(pointer: Pointer): string {
    try {
      return this.text(pointer);
    } finally {
      this.c.npc_string_free(pointer);
    }
  }
}
