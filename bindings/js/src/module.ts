// Finds npc.wasm, and starts it when it is first needed.

import { Library } from "./library.js";

// Bundlers know this form, and copy the file.
const packaged = new URL("./npc.wasm", import.meta.url);

let read: (url: URL) => Promise<BufferSource> = download;
let module: WebAssembly.Module | undefined;
let starting: Promise<Library> | undefined;

export async function download(url: URL, options?: RequestInit): Promise<ArrayBuffer> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url.href} answered ${response.status}`);
  return response.arrayBuffer();
}

/** Node cannot fetch a file, so it reads the module in its own way. */
export function readModuleWith(reader: typeof read): void {
  read = reader;
}

/**
 * Uses this compiled `npc.wasm`, and not the file beside the package's code.
 * Call it before the first `World.load`.
 */
export function useWasm(compiled: WebAssembly.Module): void {
  if (!(compiled instanceof WebAssembly.Module)) throw new TypeError("expected a compiled module");
  if (starting) throw new Error("call useWasm before the first World.load");
  module = compiled;
}

async function start(): Promise<Library> {
  try {
    module ??= await WebAssembly.compile(await read(packaged));
    return await Library.start(module);
  } catch (cause) {
    starting = undefined;
    throw new Error(`cannot start ${packaged.href}: ${String(cause)}`, { cause });
  }
}

/** The instance that all worlds share, or a new one if that has crashed. */
export async function currentLibrary(): Promise<Library> {
  const awaited = (starting ??= start());
  const library = await awaited;
  if (!library.crash) return library;
  if (starting === awaited) starting = undefined;
  return currentLibrary();
}
