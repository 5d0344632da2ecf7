// Names the codes that come out of the model.

import { Template } from "./template.js";

export function toResult(outputs, manifest) {
  const { codes, matcher } = manifest;
  const one = (name) => outputs[name][0];
  const all = (name) => Array.from(outputs[name]);
  const number = (name) => (Number.isNaN(one(name)) ? null : one(name));
  const verdict = codes.verdicts[one("verdict")];
  const cause = one("final") && verdict === "undecided" ? codes.reasons[one("cause")] : null;
  return {
    isLive: verdict === "live",
    verdict,
    ...explain(manifest, codes.reasons[one("reason")], cause),
    score: number("score"),
    face: one("face_found") ? { box: all("box"), points: all("points"), confidence: one("confidence") } : null,
    final: one("final") === 1,
    progress: one("progress"),
    step: one("step"),
    stepCount: one("step_count"),
    timeLeftMs: number("time_left_ms"),
    isBestFrame: one("is_best_frame") === 1,
    similarities: all("similarities"),
    template: outputs.template.length ? new Template(matcher.id, outputs.template) : null,
  };
}

/** A session's result before its first frame. */
export function waiting(manifest) {
  const nothingSeen = { score: null, face: null, isBestFrame: false, similarities: [], template: null };
  const notBegun = { final: false, progress: 0, step: 0, stepCount: 0, timeLeftMs: null };
  return { isLive: false, verdict: "undecided", ...explain(manifest, "no_face"), ...nothingSeen, ...notBegun };
}

export function explain({ guidance }, reason, cause = null) {
  return { reason, guidance: guidance[reason], cause, causeGuidance: cause ? guidance[cause] : "" };
}
