import type { Pointer } from "./abi.js";
import { describe, NpcError } from "./errors.js";
import type { Library } from "./library.js";

/** The contents of a file. Bytes are best, as the library knows how to decode them. */
export type Contents = string | Uint8Array | ArrayBuffer;

const encoder = new TextEncoder();

/** With the flag `u`, only a surrogate that has lost its partner matches. */
const HALF_CHARACTER = /\p{Surrogate}/u;

/** Memory in the library for arguments, which is all freed at once. */
export class Room {
  readonly #blocks: [start: Pointer, size: number][] = [];

  constructor(readonly library: Library) {}

  allocate(size: number): Pointer {
    const start = size < 2 ** 31 ? this.library.c.npc_wasm_allocate(size) >>> 0 : 0;
    if (start === 0) throw new NpcError(`there is no memory left for ${size} bytes`);
    this.#blocks.push([start, size]);
    return start;
  }

  /** Text that ends in a zero byte. It is refused if it would arrive changed. */
  text(text: string): Pointer {
    if (typeof text !== "string") throw new TypeError(`expected text, not ${describe(text)}`);
    const start = this.allocate(text.length + 1);
    const { bytes } = this.library;
    // Most text is ASCII, for which this is much quicker than the encoder.
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === 0 || code > 127) return this.#otherText(text);
      bytes[start + index] = code;
    }
    bytes[start + text.length] = 0;
    return start;
  }

  #otherText(text: string): Pointer {
    if (text.includes("\0")) throw new TypeError(`${describe(text)} has a NUL character`);
    return this.contents(`${text}\0`)[0];
  }

  contents(contents: Contents): [start: Pointer, count: number] {
    const bytes = toBytes(contents);
    const start = this.allocate(bytes.length);
    this.library.bytes.set(bytes, start);
    return [start, bytes.length];
  }

  free(): void {
    for (let block; (block = this.#blocks.pop());) this.library.c.npc_wasm_release(...block);
  }
}

export function toBytes(contents: Contents): Uint8Array {
  if (typeof contents === "string") {
    const half = contents.search(HALF_CHARACTER);
    if (half < 0) return encoder.encode(contents);
    throw new TypeError(`${describe(contents)} has a lone surrogate at index ${half}`);
  }
  if (ArrayBuffer.isView(contents)) {
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  }
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  throw new TypeError(`expected text or bytes, not ${describe(contents)}`);
}
