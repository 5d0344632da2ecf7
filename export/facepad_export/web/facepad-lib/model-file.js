// Checks a model file against its manifest.json, as ONNX Runtime Web cannot read a model's metadata.

import { join } from "./bytes.js";
import { GUIDANCE, LIMITS, UPGRADES } from "./constants.js";
import { FacepadError } from "./errors.js";

const FORMAT = UPGRADES.length + 1;

/** Gives `model` and `manifest`, in the current format. */
export async function openModelFile(model, manifestBytes) {
  const manifest = parse(manifestBytes);
  if (manifest.format_version > FORMAT) {
    throw refusal(`it has format ${manifest.format_version}, and this module reads up to ${FORMAT}; upgrade it`);
  }
  if ((await sha256(model)) !== manifest.sha256) {
    throw refusal("it is damaged, or manifest.json is another model's; export it again");
  }
  if (manifest.format_version === FORMAT) return { model, manifest };
  // Protocol buffers merge when they are joined, so these bytes add what later formats have.
  const upgraded = join([model, UPGRADES[manifest.format_version - 1]]);
  return { model: upgraded, manifest: { guidance: GUIDANCE, limits: LIMITS, ...manifest } };
}

export function refusal(problem, cause) {
  return new FacepadError("model", `Cannot load the model: ${problem}.`, cause);
}

function parse(bytes) {
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch (error) {
    throw refusal("manifest.json is damaged; export it again", error);
  }
}

async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
