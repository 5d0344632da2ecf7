// Face liveness and verification in a page. Every decision is in the model file; facepad.d.ts describes this module.

export { runCamera } from "./facepad-lib/camera.js";
export { GUIDANCE, OVAL_WIDTH } from "./facepad-lib/constants.js";
export { FacepadError } from "./facepad-lib/errors.js";
export { Frame } from "./facepad-lib/frame.js";
export { Pipeline } from "./facepad-lib/pipeline.js";
export { Session } from "./facepad-lib/session.js";
export { Template } from "./facepad-lib/template.js";
