// Runs a facepad model file on ONNX Runtime Web. Every decision is in that file; docs/web.md describes this host.

import { GUIDANCE, LIMITS, UPGRADES } from "./constants.mjs";
import { FacepadError, Frame, require } from "./frame.mjs";
import { Grabber } from "./grabber.mjs";
import * as ort from "./ort.wasm.bundle.min.mjs";
import { Template, templateRows } from "./template.mjs";
import { joinEvidence, ticketSettings } from "./ticket.mjs";

export { FacepadError, Frame, Template };

const FORMAT = UPGRADES.length + 1;
const SETTING_SLOTS = 16;
// Together these take a third of the time to load a model, and make no frame faster.
const IDLE_OPTIMIZERS = "CommonSubexpressionElimination,GatherSliceToSplitFusion,MatMulAddFusion,ReshapeFusion";

ort.env.wasm.numThreads = 1;

export class Pipeline {
  #model;
  #grabber = new Grabber();
  #running = Promise.resolve();

  /** From the address of an exported folder; by default the one that holds this module. */
  static async load(folder = new URL(".", import.meta.url)) {
    const [model, manifest] = await Promise.all(["model.onnx", "manifest.json"].map((name) => read(folder, name)));
    return Pipeline.from(model, manifest);
  }

  /** From the bytes of model.onnx and manifest.json, as ONNX Runtime Web cannot read a model's metadata. */
  static async from(content, manifestContent) {
    const refusal = (problem, cause) => new FacepadError("model", `Cannot load the model: ${problem}.`, cause);
    let manifest;
    try {
      manifest = JSON.parse(new TextDecoder().decode(manifestContent));
    } catch (error) {
      throw refusal("manifest.json is damaged; export it again", error);
    }
    if (manifest.format_version > FORMAT) {
      throw refusal(`it has format ${manifest.format_version}, and this module reads up to ${FORMAT}; upgrade it`);
    }
    if ((await sha256(content)) !== manifest.sha256) {
      throw refusal("it is damaged, or manifest.json is another model's; export it again");
    }
    if (manifest.format_version < FORMAT) {
      // Protocol buffers merge when they are joined, so these bytes add what later formats have.
      const upgrade = Uint8Array.from(UPGRADES[manifest.format_version - 1]);
      content = new Uint8Array(await new Blob([content, upgrade]).arrayBuffer());
      manifest = { guidance: GUIDANCE, limits: LIMITS, ...manifest };
    }
    const extra = { optimization: { disable_specified_optimizers: IDLE_OPTIMIZERS } };
    try {
      const options = { enableMemPattern: false, logSeverityLevel: 4, extra };
      return new Pipeline(await ort.InferenceSession.create(content, options), manifest);
    } catch (error) {
      throw refusal(`ONNX Runtime says ${error.message}`, error);
    }
  }

  constructor(model, manifest) {
    this.#model = model;
    this.manifest = manifest;
  }

  /** Judge one picture. With `templates` it is live only if it also matches; `enroll` asks for its template. */
  async check(source, options = {}) {
    const { enroll, templates } = checkOptions(options, ["enroll", "templates"]);
    return (await this.run(source, this.request({ enroll }, templates))).result;
  }

  /** Start one attempt on a camera's frames. */
  session(options = {}) {
    if ("ticket" in options) {
      const { ticket, templates } = checkOptions(options, ["ticket", "templates"]);
      return new Session(this, this.request(ticketSettings(ticket, this.manifest), templates), ticket);
    }
    const names = ["challenge", "actions", "actionLimitMs", "timeoutMs", "strictness", "enroll", "templates"];
    const { challenge = 0, actions = this.manifest.codes.actions, ...rest } = checkOptions(options, names);
    const { limits } = this.manifest;
    const bits = [...new Set(actions)].map((action) => this.manifest.codes.actions.indexOf(action));
    require(bits.length &&
      !bits.includes(-1), `The actions must be some of ${this.manifest.codes.actions.join(", ")}.`);
    const count = within("challenge", challenge === true ? 3 : Number(challenge), limits.challenge_count);
    require(Number.isInteger(count), "challenge must be a whole number.");
    const settings = {
      session: 1,
      enroll: rest.enroll,
      timeout_ms: within("timeoutMs", rest.timeoutMs, limits.timeout_ms),
      strictness: within("strictness", rest.strictness, limits.strictness),
      action_limit_ms: within("actionLimitMs", rest.actionLimitMs, limits.action_limit_ms),
      challenge_count: count,
      challenge_actions: bits.reduce((mask, bit) => mask | (1 << bit), 0),
      challenge_seed: 1 + Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 12n),
    };
    return new Session(this, this.request(settings, rest.templates));
  }

  /** Frees the model, once the runs in progress have ended. */
  async close() {
    const model = this.#model;
    this.#model = null;
    await this.#running;
    await model?.release();
  }

  /** The inputs that stay the same through a session, from the model file's own names for its settings. */
  request(settings, templates) {
    const { matcher, codes } = this.manifest;
    require(matcher ||
      !(settings.enroll || templates), "This model has no matcher; build one with `facepad build --matcher NAME`.");
    const slots = new Float64Array(SETTING_SLOTS);
    slots.set(Array.isArray(settings) ? settings : codes.settings.map((name) => Number(settings[name] ?? 0)));
    const width = templates ? matcher.template_bytes : 0;
    const rows = templates ? templateRows(templates, matcher) : new Uint8Array(0);
    return {
      settings: new ort.Tensor(slots),
      templates: new ort.Tensor(rows, [templates?.length ?? 0, width]),
      given_points: new ort.Tensor(new Float32Array(0), [0, 2]),
    };
  }

  /** One run of the model. Runs take turns, as the runtime allows one at a time. */
  async run(source, request, timestampMs = 0, state = new Float64Array(0)) {
    const model = this.#model;
    require(model, "The pipeline has been closed; load it again.", "closed");
    const readFrame = this.#grabber.grab(source);
    const time = { timestamp_ms: new ort.Tensor(Float64Array.of(timestampMs)), state: new ort.Tensor(state) };
    const running = this.#running.then(async () => {
      const { planes, layout } = await readFrame();
      const [plane0, plane1, plane2] = planes.map((plane) => new ort.Tensor(plane));
      return model.run({
        plane0,
        plane1,
        plane2,
        layout: new ort.Tensor(Int32Array.from(layout)),
        ...time,
        ...request,
      });
    });
    this.#running = running.catch(() => {});
    const outputs = await running.catch((error) => {
      throw new FacepadError("model", `The model failed to run: ${error.message}`, error);
    });
    return { result: toResult(outputs, this.manifest), outputs };
  }
}

/** One attempt by one person. Make it with `Pipeline.session`. */
export class Session {
  #pipeline;
  #request;
  #state;
  #bestTemplate = null;
  #ending = ["no_face", "no_face"];
  #ticket;
  #evidence = [];
  #isBusy = false;
  /** The latest result. */
  result;

  constructor(pipeline, request, ticket) {
    this.#pipeline = pipeline;
    this.#ticket = ticket;
    this.#request = request;
    const waiting = { ...explain(pipeline.manifest, "no_face"), step: 0, stepCount: 0, timeLeftMs: null };
    this.result = { verdict: "undecided", ...waiting, isLive: false, final: false, progress: 0, template: null };
  }

  /** Add a frame, with its time of capture on any steady clock. Once a result is final, it is given again. */
  async update(source, timestampMs = performance.now()) {
    if (this.result.final) return this.result;
    // Two frames that start from one state would lose the evidence of the first.
    require(!this.#isBusy, "A session takes one frame at a time; await each update.");
    this.#isBusy = true;
    try {
      const { result, outputs } = await this.#pipeline.run(source, this.#request, timestampMs, this.#state);
      if (this.result.final) return this.result;
      const { reasons } = this.#pipeline.manifest.codes;
      this.#state = outputs.next_state.data;
      this.#ending = [outputs.finish_reason, outputs.cause].map(({ data }) => reasons[data[0]]);
      if (outputs.restarts_evidence.data[0]) this.#evidence = [];
      this.#evidence.push(outputs.evidence.data);
      if (outputs.keeps_template.data[0]) this.#bestTemplate = result.template;
      return this.#report({ ...result, template: result.isLive ? this.#bestTemplate : null });
    } finally {
      this.#isBusy = false;
    }
  }

  /** End the session because the frames have run out. Without a verdict yet, it is undecided. */
  finish() {
    if (this.result.final) return this.result;
    return this.#report({ ...this.result, ...explain(this.#pipeline.manifest, ...this.#ending), final: true });
  }

  /** What the server needs to judge this session for itself. It shows the user's face. */
  evidence() {
    require(this.#ticket, "Only a session with a ticket collects evidence; give `ticket` to `pipeline.session`.");
    return joinEvidence(this.#ticket, this.#evidence);
  }

  #report(result) {
    if (result.final) this.#state = this.#request = this.#bestTemplate = null; // these describe the face
    return (this.result = result);
  }
}

/** The bytes of a file in an exported folder. */
export async function read(folder, name) {
  const address = new URL(name, new URL(String(folder).replace(/\/?$/, "/"), location.href));
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new FacepadError("input", `Cannot read ${address}: ${error.message}.`, error);
  }
}

function explain({ guidance }, reason, cause = null) {
  return { reason, guidance: guidance[reason], cause, causeGuidance: cause ? guidance[cause] : "" };
}

function toResult(outputs, manifest) {
  const { codes, matcher } = manifest;
  const one = (name) => outputs[name].data[0];
  const all = (name) => Array.from(outputs[name].data);
  const verdict = codes.verdicts[one("verdict")];
  const reason = codes.reasons[one("reason")];
  return {
    verdict,
    ...explain(manifest, reason, one("final") && verdict === "undecided" ? codes.reasons[one("cause")] : null),
    step: one("step"),
    stepCount: one("step_count"),
    timeLeftMs: Number.isNaN(one("time_left_ms")) ? null : one("time_left_ms"),
    isLive: verdict === "live",
    score: Number.isNaN(one("score")) ? null : one("score"),
    face: one("face_found") ? { box: all("box"), points: all("points"), confidence: one("confidence") } : null,
    final: one("final") === 1,
    progress: one("progress"),
    isBestFrame: one("is_best_frame") === 1,
    similarities: all("similarities"),
    template: outputs.template.size ? new Template(matcher.id, outputs.template.data) : null,
  };
}

/** A mistyped name, or a failed look-up, must not turn verification into a plain liveness check. */
function checkOptions(options, names) {
  for (const name of Object.keys(options)) {
    require(names.includes(name), `There is no option ${name}; the options are ${names.join(", ")}.`);
  }
  const { templates } = options;
  const isListed = Array.isArray(templates) && templates.length > 0 && [...templates].every(Boolean);
  require(isListed ||
    !("templates" in options), "templates must list at least one; enrol the person first.", "template");
  return options;
}

function within(name, value = 0, most) {
  require(typeof value === "number" && value >= 0 && value <= most, `${name} must be 0 to ${most}, not ${value}.`);
  return value;
}

async function sha256(content) {
  require(globalThis.crypto?.subtle, "The page must be served over HTTPS, or from localhost.");
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
