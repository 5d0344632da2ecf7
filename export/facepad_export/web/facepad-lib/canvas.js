// Reads a picture through a canvas, which every browser can do unless it is set to resist fingerprinting.

import { FacepadError, require } from "./errors.js";

const SCRAMBLED =
  "This browser scrambles the pictures that a page reads, to resist fingerprinting; " +
  "turn that off for this site, or use another browser.";
const PROBE_SIDE = 8;
// Some browsers only add noise of a level or two, which does no harm.
const HARMLESS_ERROR = 8;

export class CanvasReader {
  #context;
  #isFaithful = false;

  /** Gives ImageData. */
  read(source, width, height) {
    this.#isFaithful ||= readsBackWhatIsDrawn();
    require(this.#isFaithful, SCRAMBLED, "canvas_blocked");
    if (this.#context?.canvas.width !== width || this.#context.canvas.height !== height) {
      this.#context = newContext(width, height);
    }
    try {
      this.#context.drawImage(source, 0, 0);
      return this.#context.getImageData(0, 0, width, height);
    } catch (error) {
      this.#context = undefined; // one picture from another site taints a canvas for good
      throw new FacepadError("input", `Cannot read the picture: ${error.message}`, error);
    } finally {
      this.#context?.clearRect(0, 0, width, height); // no face stays, or shows through a transparent picture
    }
  }
}

function newContext(width, height) {
  return new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
}

function readsBackWhatIsDrawn() {
  const context = newContext(PROBE_SIDE, PROBE_SIDE);
  const drawn = context.createImageData(PROBE_SIDE, PROBE_SIDE);
  drawn.data.set(drawn.data.map((_, index) => (index % 4 === 3 ? 255 : index)));
  context.putImageData(drawn, 0, 0);
  const { data } = context.getImageData(0, 0, PROBE_SIDE, PROBE_SIDE);
  return data.every((level, index) => Math.abs(level - drawn.data[index]) <= HARMLESS_ERROR);
}
