// The front camera, and what to tell the user.

import { FacepadError, require } from "./frame.mjs";

export { GUIDANCE, OVAL_WIDTH } from "./constants.mjs";

const FAULTS = {
  NotAllowedError: ["permission_denied", "The camera is not allowed; allow it for this page, and try again."],
  NotFoundError: ["no_camera", "This device has no camera."],
};
const STALL_MS = 5000;

/** Shows the front camera in `video` until the session ends, and gives its result. Late frames are dropped. */
export async function runCamera(session, video, onProgress = () => {}) {
  const stream = await openCamera();
  try {
    Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    while (!session.result.final && (await nextFrame(video))) {
      const result = await session.update(video);
      if (!result.final) onProgress(result);
    }
    return session.finish();
  } finally {
    video.pause();
    stream.getTracks().forEach((track) => track.stop());
  }
}

async function openCamera() {
  require(navigator.mediaDevices, "The camera needs a page that is served over HTTPS, or from localhost.", "camera");
  try {
    return await navigator.mediaDevices.getUserMedia({ video: { facingMode: "user", width: 960, height: 720 } });
  } catch (error) {
    const [kind, message] = FAULTS[error.name] ?? [
      "camera",
      "The camera is not available; close other apps that use it.",
    ];
    throw new FacepadError(kind, message, error);
  }
}

/** False when none comes: the camera has gone, or the page is hidden. */
function nextFrame(video) {
  return new Promise((resolve) => {
    const stalled = setTimeout(resolve, STALL_MS, false);
    video.requestVideoFrameCallback(() => {
      clearTimeout(stalled);
      resolve(true);
    });
  });
}
