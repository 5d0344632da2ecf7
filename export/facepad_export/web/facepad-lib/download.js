// Reads the files of an exported folder.

import { join } from "./bytes.js";
import { FacepadError } from "./errors.js";
import { abortable, within } from "./waiting.js";

const STALL_MS = 30_000;

export function inFolder(folder, name) {
  return new URL(name, new URL(String(folder).replace(/\/?$/, "/"), location.href));
}

/**
 * The bytes of each `{ address, size }`. A known `size` keeps progress true when the server compresses the file.
 * `onProgress` gets the share that has come, from 0 to 1.
 */
export async function download(files, { onProgress, signal } = {}) {
  const stop = new AbortController();
  const options = { signal: stop.signal, cache: "no-cache" }; // or a new manifest could meet last week's model
  const patiently = async ({ address }, promise) => {
    try {
      const value = await abortable(within(STALL_MS, promise), signal);
      if (!value) throw new Error("the server stopped answering");
      if (value.ok === false) throw new Error(`status ${value.status}`);
      return value;
    } catch (error) {
      signal?.throwIfAborted();
      throw new FacepadError("input", `Cannot read ${address}: ${error.message}.`, error);
    }
  };
  try {
    const responses = await Promise.all(files.map((file) => patiently(file, fetch(file.address, options))));
    const sizes = files.map(({ size }, index) => size ?? Number(responses[index].headers.get("content-length")));
    const total = sizes.reduce((sum, size) => sum + size);
    let loaded = 0;
    const read = async (file, index) => {
      const reader = responses[index].body.getReader();
      const parts = [];
      for (let part; (part = (await patiently(file, reader.read())).value); parts.push(part)) {
        loaded += part.length;
        onProgress?.(Math.min(1, loaded / total));
      }
      return join(parts);
    };
    return await Promise.all(files.map(read));
  } catch (error) {
    stop.abort();
    throw error;
  }
}
