// One attempt by one person. It keeps the model's state between frames, and decides nothing.

import { require } from "./errors.js";
import { explain, toResult, waiting } from "./results.js";
import { joinEvidence } from "./ticket.js";

export class Session {
  #pipeline;
  #inputs;
  #ticket;
  #state;
  #template = null;
  #evidence = [];
  #ending = ["no_face", "no_face"];
  #isBusy = false;
  result;

  constructor(pipeline, inputs, ticket) {
    this.#pipeline = pipeline;
    this.#inputs = inputs;
    this.#ticket = ticket;
    this.result = waiting(pipeline.manifest);
  }

  async update(source, timestampMs = performance.now()) {
    if (this.result.final) return this.result;
    // Two frames that start from one state would lose the evidence of the first.
    require(!this.#isBusy, "A session takes one frame at a time; await each update.");
    this.#isBusy = true;
    try {
      const outputs = await this.#pipeline.run(source, this.#inputs, timestampMs, this.#state);
      return this.result.final ? this.result : this.#take(outputs);
    } finally {
      this.#isBusy = false;
    }
  }

  finish() {
    if (this.result.final) return this.result;
    return this.#report({ ...this.result, ...explain(this.#pipeline.manifest, ...this.#ending), final: true });
  }

  evidence() {
    require(this.#ticket, "Only a session with a ticket collects evidence; give `ticket` to `pipeline.session`.");
    return joinEvidence(this.#ticket, this.#evidence);
  }

  #take(outputs) {
    const { manifest } = this.#pipeline;
    const result = toResult(outputs, manifest);
    this.#state = outputs.next_state;
    this.#ending = [outputs.finish_reason, outputs.cause].map(([code]) => manifest.codes.reasons[code]);
    if (outputs.restarts_evidence[0]) this.#evidence = [];
    if (outputs.evidence.length) this.#evidence.push(outputs.evidence);
    if (outputs.keeps_template[0]) this.#template = result.template;
    return this.#report({ ...result, template: result.isLive ? this.#template : null });
  }

  #report(result) {
    if (result.final) this.#state = this.#inputs = this.#template = null; // these describe the face
    return (this.result = result);
  }
}
