// From a caller's options to the model's inputs.

import { require } from "./errors.js";
import { templateRows } from "./template.js";

const SETTING_SLOTS = 16;

/** The inputs that stay the same through a session. `settings` are the slots' values, in order. */
export function fixedInputs({ codes, matcher }, settings, templates) {
  const needsMatcher = settings[codes.settings.indexOf("enroll")] || templates;
  require(matcher || !needsMatcher, "This model has no matcher; build one with `facepad build --matcher NAME`.");
  const slots = new Float64Array(SETTING_SLOTS);
  slots.set(settings);
  return {
    settings: { data: slots },
    templates: templates
      ? { data: templateRows(templates, matcher), shape: [templates.length, matcher.template_bytes] }
      : { data: new Uint8Array(0), shape: [0, 0] },
    given_points: { data: new Float32Array(0), shape: [0, 2] },
  };
}

/** From the model file's own names for its settings. */
export function inSlots({ codes }, named) {
  return codes.settings.map((name) => Number(named[name] ?? 0));
}

export function sessionSettings(manifest, { challenge = 0, actions = manifest.codes.actions, ...options }) {
  const { codes, limits } = manifest;
  const bits = [...new Set(actions)].map((action) => codes.actions.indexOf(action));
  require(bits.length && !bits.includes(-1), `The actions must be some of ${codes.actions.join(", ")}.`);
  const count = atMost(limits.challenge_count, "challenge", challenge === true ? 3 : Number(challenge));
  require(Number.isInteger(count), "challenge must be a whole number.");
  return inSlots(manifest, {
    session: 1,
    enroll: options.enroll,
    timeout_ms: atMost(limits.timeout_ms, "timeoutMs", options.timeoutMs),
    strictness: atMost(limits.strictness, "strictness", options.strictness),
    action_limit_ms: atMost(limits.action_limit_ms, "actionLimitMs", options.actionLimitMs),
    challenge_count: count,
    challenge_actions: bits.reduce((mask, bit) => mask | (1 << bit), 0),
    challenge_seed: 1 + Number(crypto.getRandomValues(new BigUint64Array(1))[0] >> 12n),
  });
}

function atMost(limit, name, value = 0) {
  require(typeof value === "number" && value >= 0 && value <= limit, `${name} must be 0 to ${limit}, not ${value}.`);
  return value;
}
