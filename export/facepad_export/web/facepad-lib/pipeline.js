// A loaded model, and what can be asked of it.

import { download, inFolder } from "./download.js";
import { Engine, WASM } from "./engine.js";
import { FacepadError, checkOptions, require } from "./errors.js";
import { Grabber } from "./grabber.js";
import { fixedInputs, inSlots, sessionSettings } from "./inputs.js";
import { openModelFile } from "./model-file.js";
import { toResult } from "./results.js";
import { Session } from "./session.js";
import { ticketSettings } from "./ticket.js";

const OWN_FILES = {
  "model.onnx": new URL("../model.onnx", import.meta.url),
  "manifest.json": new URL("../manifest.json", import.meta.url),
};
// From a linked package, Vite's development server gives only files that are imported. Nothing else runs this.
if (import.meta.hot) {
  import.meta.glob(["../{model.onnx,manifest.json,*.wasm}", "./{worker,ort}.js"], { query: "?url", eager: true });
}

const SESSION_OPTIONS = ["challenge", "actions", "actionLimitMs", "timeoutMs", "strictness", "enroll", "templates"];

export class Pipeline {
  #engine;
  #grabber = new Grabber();
  #runs = new Set();

  /** From a folder's address, or from options of which that is one. */
  static async load(given = {}) {
    const options = typeof given === "string" || given instanceof URL ? { folder: given } : given;
    const { folder, onProgress, signal } = checkOptions(options, ["folder", "onProgress", "signal"]);
    require(isSecureContext, "The page must be served over HTTPS, or from localhost.");
    const files = Object.entries(OWN_FILES).map(([name, own]) => ({ address: folder ? inFolder(folder, name) : own }));
    const [wasm, ...contents] = await download([WASM, ...files], { onProgress, signal });
    const { model, manifest } = await openModelFile(...contents);
    return new Pipeline(await Engine.start(wasm, model, signal), manifest);
  }

  constructor(engine, manifest) {
    this.#engine = engine;
    this.manifest = manifest;
  }

  async check(source, options = {}) {
    const { enroll, templates } = checkOptions(options, ["enroll", "templates"]);
    const inputs = fixedInputs(this.manifest, inSlots(this.manifest, { enroll }), templates);
    return toResult(await this.run(source, inputs), this.manifest);
  }

  async compare(one, other) {
    const { template, ...first } = usable(await this.check(one, { enroll: true }), "first");
    const second = usable(await this.check(other, { enroll: true, templates: [template] }), "second");
    const [[similarity], { threshold }] = [second.similarities, this.manifest.matcher];
    const checks = { first: { ...first, template: null }, second: { ...second, template: null } };
    return { match: similarity > threshold, similarity, threshold, ...checks };
  }

  session(options = {}) {
    const hasTicket = "ticket" in Object(options);
    const { ticket, templates } = checkOptions(options, hasTicket ? ["ticket", "templates"] : SESSION_OPTIONS);
    const settings = hasTicket ? ticketSettings(ticket, this.manifest) : sessionSettings(this.manifest, options);
    return new Session(this, fixedInputs(this.manifest, settings, templates), ticket);
  }

  async close() {
    const engine = this.#engine;
    this.#engine = null;
    await Promise.allSettled(this.#runs);
    engine?.stop();
  }

  /** One run of the model, which gives its outputs. */
  async run(source, inputs, timestampMs = 0, state = new Float64Array(0)) {
    const engine = this.#engine;
    require(engine, "The pipeline has been closed; load it again.", "closed");
    const time = { timestamp_ms: { data: Float64Array.of(timestampMs) }, state: { data: state } };
    const run = this.#grabber.grab(source).then((frame) => engine.run(frame, { ...time, ...inputs }));
    this.#runs.add(run);
    return run.finally(() => this.#runs.delete(run));
  }
}

/** The model gives no template for a picture that is unfit for matching. */
function usable(result, picture) {
  const { template, reason } = result;
  if (template) return result;
  const error = new FacepadError("face", `The ${picture} picture does not show one clear face (${reason}).`);
  throw Object.assign(error, { picture, reason });
}
