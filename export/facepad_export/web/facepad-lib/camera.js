// Runs a session on the front camera.

import { FacepadError, checkOptions, require } from "./errors.js";
import { abortable, within } from "./waiting.js";

const FAULTS = {
  NotAllowedError: ["permission_denied", "The camera is not allowed; allow it for this page, and try again."],
  NotFoundError: ["no_camera", "This device has no camera."],
};
const BUSY = ["camera", "The camera is not available; close other apps that use it."];
const STALL_MS = 5000;

/** The third argument is `onProgress`, or options of which that is one. */
export async function runCamera(session, video, given = {}) {
  const options = typeof given === "function" ? { onProgress: given } : given;
  const { onProgress, signal } = checkOptions(options, ["onProgress", "signal"]);
  require(video?.requestVideoFrameCallback, "runCamera needs a video element.");
  let opening, stream;
  try {
    signal?.throwIfAborted();
    opening = openCamera();
    stream = await abortable(opening, signal);
    Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
    await feed(session, video, stream, onProgress, signal);
    return session.finish();
  } finally {
    if (signal?.aborted) session.finish();
    if (stream && video.srcObject === stream) video.srcObject = null;
    // The user may still allow the camera after the check was cancelled.
    stream ? close(stream) : opening?.then(close, () => {});
  }
}

async function feed(session, video, stream, onProgress, signal) {
  const comes = (frame) => abortable(within(STALL_MS, frame), signal);
  const [first, playing] = [nextFrame(video), video.play().catch(refuse)];
  const hasPicture = await comes(Promise.all([first, playing]));
  require(hasPicture, "The camera gives no picture; close other apps that use it, and try again.", "camera");
  while (true) {
    // A frame that comes while the model runs is taken at once; those before it are dropped.
    const [update, next] = [session.update(video), nextFrame(video)];
    const result = await abortable(update, signal);
    if (result.final) return;
    onProgress?.(result);
    // A camera that is unplugged leaves a black picture, which is no fault of the user's.
    if (!(await comes(next)) || !stream.active) return;
  }
}

async function openCamera() {
  require(navigator.mediaDevices, "The camera needs a page that is served over HTTPS, or from localhost.", "camera");
  return navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 960, height: 720 } }).catch(refuse);
}

function refuse(error) {
  throw new FacepadError(...(FAULTS[error.name] ?? BUSY), error);
}

function close(stream) {
  stream.getTracks().forEach((track) => track.stop());
}

/** It never settles when the camera has gone, or the page is hidden. */
function nextFrame(video) {
  return new Promise((resolve) => video.requestVideoFrameCallback(() => resolve(true)));
}
