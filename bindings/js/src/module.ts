// Finds npc.wasm, and starts it when it is first needed.

import { Library } from "./library.js";

// Bundlers know this form, and copy the file.
let address: string | URL = new URL("./npc.wasm", import.meta.url);

let read: (url: string | URL) => Promise<BufferSource> = download;
let module: WebAssembly.Module | undefined;
let starting: Promise<Library> | undefined;

export async function download(url: string | URL, options?: RequestInit): Promise<ArrayBuffer> {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`${url.toString()} answered ${response.status}`);
  return response.arrayBuffer();
}

/** Node cannot fetch a file, so it reads the module in its own way. */
export function readModuleWith(reader: typeof read): void {
  read = reader;
}

/**
 * Says where `npc.wasm` is, for a build that does not keep it beside the package's code.
 * Call it before the first `World.load`.
 */
export function locateWasm(url: string | URL): void {
  if (starting) throw new Error("call locateWasm before the first World.load");
  address = url;
}

/** The file is a small module that holds the library's, compressed. */
async function unpack(file: BufferSource): Promise<WebAssembly.Module> {
  const { exports } = (await WebAssembly.instantiate(file)).instance;
  const result = (exports.unpack as () => number)();
  if (result === 0) throw new Error("the file is damaged");
  const { buffer } = exports.memory as WebAssembly.Memory;
  const [start, length] = new Uint32Array(buffer, result, 2);
  return WebAssembly.compile(new Uint8Array(buffer, start, length));
}

async function start(): Promise<Library> {
  try {
    module ??= await unpack(await read(address));
    return await Library.start(module);
  } catch (cause) {
    starting = undefined;
    throw new Error(`cannot start ${address.toString()}: ${String(cause)}`, { cause });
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
