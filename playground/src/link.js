// A project in the fragment of an address, which a browser sends to no server.

/** @import { Project } from "./messages.js" */

const PREFIX = "#script=";
/** The most bytes of a project, before it is compressed. */
const MOST_BYTES = 1_000_000;
const MOST_FILES = 50;

/**
 * @param {any} value
 * @returns {value is Project}
 */
export const isProject = (value) =>
  typeof value?.title === "string" &&
  Array.isArray(value.files) &&
  value.files.length > 0 &&
  value.files.length <= MOST_FILES &&
  value.files.every(
    (/** @type {any} */ file) => typeof file?.name === "string" && typeof file.text === "string",
  );

export const isLink = (/** @type {string} */ fragment) => fragment.startsWith(PREFIX);

/** Gives a fragment, or throws an error whose message is for the user. */
export async function pack(/** @type {Project} */ project) {
  const json = new Blob([JSON.stringify(project)]);
  if (json.size > MOST_BYTES)
    throw new Error("This script is over 1 MB, which is too large for a link.");
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives a project, or throws an error whose message is for the user. */
export async function unpack(/** @type {string} */ fragment) {
  let size = 0;
  // A short link can unpack to gigabytes, so the count is kept as it goes.
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
    const json = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    const project = await new Response(json).json();
    if (isProject(project)) return project;
  } catch {
    // Whichever stage failed, the user can only do the same about it.
  }
  throw new Error(
    size > MOST_BYTES
      ? "The script in this link is over 1 MB, which is too large to open."
      : "This link is damaged, perhaps cut short when it was copied. Ask for it again.",
  );
}
