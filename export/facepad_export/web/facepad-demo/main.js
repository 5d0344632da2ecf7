// The demo's buttons. One task runs at a time, and can always be cancelled.

import { abortable } from "../facepad-lib/waiting.js";
import { Pipeline } from "../facepad.js";
import { fault, idle, loadingFault } from "./endings.js";
import { element, show, showReport, showWork } from "./screen.js";
import * as store from "./store.js";
import * as tasks from "./tasks.js";

const [cancel, retry, file] = ["cancel", "retry", "file"].map(element);
let pipeline, running, isEnrolled;

const ACTIONS = {
  check: () => perform(tasks.check),
  challenge: () => perform(tasks.challenge),
  enrol: () => perform(tasks.enrol),
  verify: () => perform(tasks.verify),
  photo: () => file.click(),
  forget: () => perform(tasks.forget),
  test: () => perform(tasks.test),
};
let lastButton = element("check");

async function load(_, signal) {
  const onProgress = (share) =>
    share < 1 ? showWork("Loading the model…", "It runs here, in your browser.", share) : showWork("Getting ready…");
  onProgress(0);
  pipeline = await Pipeline.load({ onProgress, signal });
  element("matching").hidden = !pipeline.manifest.matcher && !isEnrolled;
  return idle("Is it really you?", "Check that a face is live, and that it is yours.");
}

/** It takes the place of a task that is still running. */
async function perform(task, again = () => perform(task)) {
  running?.abort();
  const { signal } = (running = new AbortController());
  showReport("");
  updateButtons(false);
  scrollTo(0, 0);
  const ending = await abortable(task(pipeline, signal), signal).catch((error) => {
    if (signal.aborted) return idle("Cancelled", pipeline ? "The camera is off." : "The model is not loaded yet.");
    console.warn(error);
    if (error.kind === "template") again = ACTIONS.enrol;
    return task === load ? loadingFault(error) : fault(error);
  });
  await readEnrolment();
  if (running?.signal !== signal) return;
  running = undefined;
  show(ending);
  retry.onclick = pipeline ? again : () => perform(load);
  updateButtons(ending.state === "failed" || !pipeline);
}

async function readEnrolment() {
  isEnrolled = Boolean(await store.read().catch(() => null));
  element("enrolment").textContent = isEnrolled ? "A face is enrolled, in this browser only." : "No one is enrolled.";
}

/** Buttons are marked as disabled, and not made so, because a disabled button loses the focus. */
function updateButtons(canRetry = !retry.hidden) {
  const isReady = Boolean(pipeline) && !running;
  const special = { verify: isReady && isEnrolled, forget: isEnrolled };
  for (const id in ACTIONS) element(id).ariaDisabled = String(!(special[id] ?? isReady));
  const focused = document.activeElement;
  cancel.hidden = !running;
  retry.hidden = !canRetry;
  if (focused.hidden) [cancel, retry, lastButton].find(({ hidden }) => !hidden).focus({ preventScroll: true });
}

async function refresh() {
  await readEnrolment();
  updateButtons();
}

for (const [id, action] of Object.entries(ACTIONS)) {
  element(id).onclick = ({ currentTarget }) => {
    if (currentTarget.ariaDisabled === "true") return;
    lastButton = currentTarget;
    action();
  };
}
file.onchange = () => {
  const [chosen] = file.files;
  file.value = "";
  if (chosen) perform((...given) => tasks.enrolPhoto(...given, chosen), ACTIONS.photo);
};
cancel.onclick = () => running?.abort();
addEventListener("keydown", ({ key }) => key === "Escape" && running?.abort());
addEventListener("focus", refresh); // another tab may have enrolled or forgotten
refresh();
perform(load);
