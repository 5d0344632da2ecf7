// What is shown, and what a screen reader says. The body's `data-state` picks the look.

import { drawOval } from "./oval.js";

// Advice that changes with every frame cannot be read. A challenge's prompts are timed, so they never wait.
const SHORTEST_ADVICE_MS = 500;

export const element = (id) => document.getElementById(id);
export const video = element("video");
let shown = {};

video.onresize = () => video.videoWidth && drawOval(element("guide"), video.videoWidth, video.videoHeight);

/** An ending, or a page at rest. */
export function show({ state, title, detail = "" }, spoken = `${title}. ${detail}`) {
  shown = { state, title, sinceMs: performance.now() };
  document.body.dataset.state = state;
  element("title").textContent = title;
  element("detail").textContent = detail;
  element("spoken").textContent = spoken;
  for (const id of ["step", "time", "meter"]) element(id).hidden = true;
  drawRing(0);
}

/** `share` is how much is done, when that is known. */
export function showWork(title, detail, share) {
  if (title !== shown.title) show({ state: "working", title, detail });
  showMeter("Progress", share);
}

/** A session's result while it goes on. */
export function showGuidance({ guidance, progress, step, stepCount, timeLeftMs }) {
  const count = step ? `${step} of ${stepCount}` : "";
  const seconds = Math.ceil(timeLeftMs / 1000);
  const isNewStep = shown.state !== "camera" || step !== shown.step;
  const mayChange = step > 0 || performance.now() - shown.sinceMs >= SHORTEST_ADVICE_MS;
  const longestMs = Math.max(timeLeftMs, isNewStep ? 1 : shown.longestMs);
  if (isNewStep || (mayChange && guidance !== shown.title)) {
    // The prompt comes first, as the user must act on it. The time is spoken once a step, and not as it runs.
    const timing = step && isNewStep ? ` Step ${count}, ${seconds} ${seconds === 1 ? "second" : "seconds"} left.` : "";
    show({ state: "camera", title: guidance }, `${guidance}.${timing}`);
  }
  Object.assign(shown, { step, longestMs });
  drawRing(progress);
  if (!step) return;
  Object.assign(element("step"), { hidden: false, textContent: count });
  Object.assign(element("time"), { hidden: false, textContent: `${seconds} s left` });
  showMeter("Time left", timeLeftMs / longestMs);
}

export function showReport(text) {
  Object.assign(element("report"), { hidden: !text, textContent: text });
}

function showMeter(label, share) {
  const meter = Object.assign(element("meter"), { hidden: false, ariaLabel: label });
  share === undefined ? meter.removeAttribute("value") : (meter.value = share);
}

function drawRing(progress) {
  element("ring").setAttribute("stroke-dasharray", `${progress} 1`);
}
