// Gets the pixels of what a page shows.

import { Frame, require } from "./frame.mjs";

const CHANNELS = { RGBX: [0, 1, 2], BGRX: [2, 1, 0] };
// A camera often declares no colour space, and the browser then shows it as limited-range BT.601.
const FULL_RANGE_COLORS = { null: 1, smpte170m: 1, bt470bg: 1, bt709: 3 };
const ORDINARY_PRIMARIES = [null, "bt709", "smpte170m", "bt470bg"];

/** It uses one buffer again, so each frame must have been judged before the next is read. */
export class Grabber {
  #buffer = new Uint8Array(0);
  #canvas;

  /** Takes the picture now, and gives the function that reads it. A style that mirrors the source has no effect. */
  grab(source) {
    if (source instanceof Frame) return () => source;
    const frame = source?.data ? Frame.fromRgba(source) : this.#hold(source);
    return frame instanceof Frame ? () => frame : () => this.#readRaw(frame);
  }

  #hold(source) {
    const width = source?.videoWidth ?? source?.naturalWidth ?? source?.width;
    const height = source?.videoHeight ?? source?.naturalHeight ?? source?.height;
    require(width > 0 && height > 0, "There is no picture yet; give a video that plays, or a picture that has loaded.");
    // The browser's own planes cost a tenth of a canvas, but only some browsers say how those are turned.
    if (
      "rotation" in (globalThis.VideoFrame?.prototype ?? {}) &&
      (source.readyState >= 2 || source instanceof ImageBitmap)
    ) {
      const raw = new VideoFrame(source, { timestamp: 0 });
      if (isPlain(raw, width, height)) return raw;
      raw.close();
    }
    if (this.#canvas?.width !== width || this.#canvas?.height !== height)
      this.#canvas = new OffscreenCanvas(width, height);
    const context = this.#canvas.getContext("2d", { willReadFrequently: true });
    context.globalCompositeOperation = "copy"; // the last picture must not show through a transparent one
    context.drawImage(source, 0, 0);
    return Frame.fromRgba(context.getImageData(0, 0, width, height));
  }

  async #readRaw(raw) {
    try {
      const size = raw.allocationSize();
      if (this.#buffer.length < size) this.#buffer = new Uint8Array(size);
      const planes = await raw.copyTo(this.#buffer);
      const [first, second = first, third = second] = planes.map(({ offset }, index) =>
        this.#buffer.subarray(offset, planes[index + 1]?.offset ?? size),
      );
      const [row, chromaRow] = planes.map(({ stride }) => stride);
      const color = FULL_RANGE_COLORS[raw.colorSpace.matrix] + (raw.colorSpace.fullRange ? 0 : 1);
      const rest = {
        I420: [color, row, 1, chromaRow, 1, 0, 0, 0],
        NV12: [color, row, 1, chromaRow, 2, 0, 0, 1],
      }[raw.format] ?? [0, row, 4, row, 4, ...CHANNELS[raw.format]];
      return new Frame([first, second, third], [raw.visibleRect.width, raw.visibleRect.height, 0, 0, ...rest]);
    } finally {
      raw.close();
    }
  }
}

/** Its planes are the picture as it is shown, in a layout that the model reads. */
function isPlain({ format, colorSpace, rotation, flip, visibleRect }, width, height) {
  const isYuv = ["I420", "NV12"].includes(format) && colorSpace.matrix in FULL_RANGE_COLORS;
  const isAsShown = !rotation && !flip && visibleRect.width === width && visibleRect.height === height;
  return (isYuv || format in CHANNELS) && isAsShown && ORDINARY_PRIMARIES.includes(colorSpace.primaries);
}
