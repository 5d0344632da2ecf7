// What the user is told at the end: what happened, and what to do.

/** An attack ends exactly as a check that was merely unsure does, or the page would coach the attacker. */
const UNCONFIRMED = ["We could not confirm it", "Face the camera in even light, and turn your head a little."];
const UNSURE = ["uncertain", "hold_still", "turn_head", "timed_out", "invalid_score"];

const CAUSES = {
  no_match: ["This is not the enrolled person", "If you are, try in better light, or enrol again."],
  no_face: ["No face was seen", "Hold the camera at eye level, with your face in the oval."],
  several_faces: ["Another face was in view", "Try again alone, away from posters and screens."],
  too_dark: ["It was too dark", "Turn on a light, or face a window."],
  too_bright: ["The light was too bright", "Move out of direct sun, or away from the lamp."],
  no_color: ["The picture had no colour", "Move into white light, and use a colour camera."],
  blurred: ["The picture was blurred", "Hold the camera steady, or wipe its lens."],
  too_far: ["You were too far away", "Come closer, until your face fills the oval."],
  too_close: ["You were too close", "Move back, until your face fits in the oval."],
  cut_off: ["Part of your face was out of view", "Keep your whole face in the oval."],
  turned_away: ["You were facing away", "Look straight at the camera."],
  sideways: ["The camera was on its side", "Hold it upright."],
  face_covered: ["Your face was covered", "Move anything that hides it, such as a hand or a mask."],
  eyes_shut: ["Your eyes were shut", "Keep them open, and look at the camera."],
  wrong_action: ["That was not the move we asked for", "Wait for each prompt, and make only that move."],
  late_action: ["A move came too late", "Make each move as soon as it is asked for, then look straight ahead."],
  ended_early: ["The camera stopped", "Keep this page in front until the check ends."],
};

const PHOTO_FAULTS = {
  no_face: "No face was found in it; choose one that shows the whole portrait.",
  several_faces: "It shows more than one person; choose one of you alone.",
  too_far: "The face is too small; choose a closer one.",
  eyes_shut: "The eyes are shut; choose another.",
  face_covered: "The face is covered; choose one that shows all of it.",
};

const ERRORS = {
  permission_denied: ["The camera is not allowed", "Allow it in this site's settings, beside the address bar."],
  no_camera: ["No camera was found", "Connect one, or open this page on a phone."],
  camera: ["The camera gives no picture", "Close other apps that use it, and check that it is connected."],
  canvas_blocked: [
    "This browser scrambles the picture",
    "It does so to resist fingerprinting. Turn that off for this site, or use another browser.",
  ],
  template: ["Your enrolment no longer works", "It was made with another model, or is damaged. Enrol again."],
  storage: ["This browser cannot keep an enrolment", "Allow this site to store data, or leave private browsing."],
  photo: ["That file is not a picture", "Choose a JPEG or a PNG."],
};

export const passed = (title, detail) => ({ state: "passed", title, detail });
export const failed = (title, detail) => ({ state: "failed", title, detail });
export const idle = (title, detail) => ({ state: "idle", title, detail });

/** For a session that did not end live. */
export function refusal({ reason, cause, causeGuidance }) {
  if (!cause || UNSURE.includes(cause)) return failed(...(CAUSES[reason] ?? UNCONFIRMED));
  return failed(...(CAUSES[reason] ?? CAUSES[cause] ?? ["The check did not finish", `${causeGuidance}.`]));
}

export function photoRefusal({ reason }) {
  return failed("That photo cannot be enrolled", PHOTO_FAULTS[reason] ?? "Choose a sharper one, in even light.");
}

export function fault({ kind }) {
  return failed(...(ERRORS[kind] ?? ["Something went wrong", "Try again, or reload the page."]));
}

export function loadingFault({ kind }) {
  const title = "The model did not load";
  if (!isSecureContext) return failed(title, "Open this page over HTTPS, or from localhost.");
  if (kind === "input") return failed(title, "Check your connection, and try again.");
  return failed(title, "Try again; if it still fails, the site's files are damaged or this browser is too old.");
}
