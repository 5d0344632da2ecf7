// The front camera, and what to tell the user.

import { FacepadError, require } from "./frame.mjs";

export const GUIDANCE = {
  no_face: "Put your face in the oval",
  several_faces: "Only one face, please",
  too_far: "Move closer",
  too_close: "Move back",
  cut_off: "Move to the middle",
  too_dark: "Find more light",
  too_bright: "Move out of the bright light",
  blurred: "Hold steady, or wipe the lens",
  turned_away: "Face the camera",
  no_color: "Move into white light",
  hold_still: "Hold still",
  turn_left: "Turn your head to your left",
  turn_right: "Turn your head to your right",
  nod: "Nod",
  blink: "Blink",
  open_mouth: "Open your mouth",
  look_straight: "Now look straight ahead",
};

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
