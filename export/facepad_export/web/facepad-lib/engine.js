// The page's end of the Worker that runs the model.

import { RUNTIME_BYTES } from "./constants.js";
import { FacepadError } from "./errors.js";
import { refusal } from "./model-file.js";
import { abortable } from "./waiting.js";

// A bundler finds a file, and copies it, only when its address is written out like this.
export const WASM = { address: new URL("../ort-wasm-simd-threaded.wasm", import.meta.url), size: RUNTIME_BYTES };
const RUNTIME = new URL("./ort.js", import.meta.url);

export class Engine {
  #worker = startWorker();
  #waiting = [];
  #failure;

  /** It takes over the bytes of both files. */
  static async start(wasm, model, signal) {
    const engine = new Engine();
    try {
      const loading = engine.#call("load", { runtimeAddress: RUNTIME.href, wasm, model }, [wasm, model]);
      await abortable(loading, signal);
      return engine;
    } catch (error) {
      engine.stop();
      signal?.throwIfAborted();
      throw refusal(error.message, error);
    }
  }

  constructor() {
    this.#worker.onmessage = ({ data: { value, error } }) => {
      const { resolve, reject } = this.#waiting.shift();
      error === undefined ? resolve(value) : reject(new Error(`ONNX Runtime says ${error}`));
    };
    this.#worker.onerror = ({ message }) => {
      this.#failure = new Error(message || "its Worker did not start; check the network and the security policy");
      for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
    };
  }

  /** From inputs as `{ data, shape }` to each output's typed array. It takes over the frame's planes. */
  async run({ planes, layout }, inputs) {
    const [plane0, plane1, plane2] = planes.map((data) => ({ data }));
    const frame = { plane0, plane1, plane2, layout: { data: Int32Array.from(layout) } };
    try {
      return await this.#call("run", { ...frame, ...inputs }, planes);
    } catch (error) {
      throw new FacepadError("model", `The model failed to run: ${error.message}`, error);
    }
  }

  stop() {
    this.#worker.terminate();
  }

  #call(name, argument, given) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#worker.postMessage([name, argument], [...new Set(given.map(({ buffer }) => buffer))]);
      this.#waiting.push({ resolve, reject });
    });
  }
}

function startWorker() {
  if (RUNTIME.origin === location.origin) {
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  }
  // A Worker's first script must be the page's own, but that may import one from another site.
  const address = JSON.stringify(import.meta.resolve("./worker.js"));
  const script = new Blob([`import ${address}`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), { type: "module" });
}
