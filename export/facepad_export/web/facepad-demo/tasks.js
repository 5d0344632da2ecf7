// What the buttons do. Each task takes the pipeline and an AbortSignal, and gives its ending.

import { benchmark, selfTest } from "../facepad-lib/self-test.js";
import { runCamera } from "../facepad.js";
import { failed, idle, passed, photoRefusal, refusal } from "./endings.js";
import { openPhoto } from "./photo.js";
import { showGuidance, showReport, showWork, video } from "./screen.js";
import * as store from "./store.js";

const LIVE = passed("You are live", "A real person was in front of the camera.");
const ENROLLED = passed("You are enrolled", "Now choose Verify, or let someone else try.");

export async function check(pipeline, signal) {
  const result = await attempt(pipeline, signal, {});
  return result.isLive ? LIVE : refusal(result);
}

export async function challenge(pipeline, signal) {
  const result = await attempt(pipeline, signal, { challenge: 3 });
  return result.isLive ? LIVE : refusal(result);
}

export async function enrol(pipeline, signal) {
  const result = await attempt(pipeline, signal, { enroll: true });
  return result.template ? keep(result.template, signal) : refusal(result);
}

export async function enrolPhoto(pipeline, signal, file) {
  showWork("Reading the photo…", "It is not uploaded.");
  const photo = await openPhoto(file);
  const result = await pipeline.check(photo, { enroll: true }).finally(() => photo.close());
  return result.template ? keep(result.template, signal) : photoRefusal(result);
}

export async function verify(pipeline, signal) {
  const template = await store.read();
  if (!template) return idle("No one is enrolled", "Choose Enrol first.");
  const result = await attempt(pipeline, signal, { templates: [template] });
  return result.isLive ? passed("It is you", "You are live, and match the enrolled face.") : refusal(result);
}

export async function forget() {
  await store.erase();
  return idle("You are forgotten", "Your enrolment is erased from this browser.");
}

export async function test(pipeline, signal) {
  const stage = (title) => {
    showWork(title, "The camera stays off.", 0);
    return { signal, onProgress: (share) => showWork(title, "", share) };
  };
  const outcome = await selfTest(pipeline, stage("Comparing scores…"));
  signal.throwIfAborted();
  const timings = await benchmark(pipeline, stage("Timing the model…"));
  signal.throwIfAborted();
  showReport(`${outcome.report}\n\n${timings}`);
  return outcome.passed
    ? passed("The self-test passed", "This browser gives the desktop's scores.")
    : failed("The self-test failed", "This browser's scores differ from the desktop's, so use another.");
}

function attempt(pipeline, signal, options) {
  signal.throwIfAborted();
  const session = pipeline.session(options);
  showWork("Starting the camera…", "Allow it, if your browser asks.");
  return runCamera(session, video, { onProgress: showGuidance, signal });
}

async function keep(template, signal) {
  signal.throwIfAborted();
  await store.write(template);
  return ENROLLED;
}
