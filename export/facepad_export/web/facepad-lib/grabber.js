// Gets the pixels of what a page shows.

import { CanvasReader } from "./canvas.js";
import { require } from "./errors.js";
import { Frame } from "./frame.js";

const CHANNELS = { RGBX: [0, 1, 2], BGRX: [2, 1, 0] };
// A camera often declares no colour space, and the browser then shows it as limited-range BT.601.
const FULL_RANGE_COLORS = { null: 1, smpte170m: 1, bt470bg: 1, bt709: 3 };
const ORDINARY_PRIMARIES = [null, "bt709", "smpte170m", "bt470bg"];

export class Grabber {
  #canvas = new CanvasReader();

  /** The picture as it is at the call, in planes that nothing else holds. A style that mirrors it has no effect. */
  async grab(source) {
    if (source instanceof Frame) return copyOf(source);
    if (source?.data) return copyOf(Frame.fromRgba(source));
    require(!(source instanceof Blob), "A file must be decoded first; give `await createImageBitmap(file)`.");
    const width = source?.videoWidth ?? source?.naturalWidth ?? source?.width;
    const height = source?.videoHeight ?? source?.naturalHeight ?? source?.height;
    require(width > 0 && height > 0, "There is no picture yet; give a video that plays, or a picture that has loaded.");
    const raw = rawFrameOf(source);
    try {
      if (raw && isPlain(raw, width, height)) return await readPlanes(raw);
    } finally {
      raw?.close();
    }
    return Frame.fromRgba(this.#canvas.read(source, width, height));
  }
}

function copyOf({ planes, layout }) {
  const copies = new Map([...new Set(planes)].map((plane) => [plane, new Uint8Array(plane)]));
  return new Frame(planes.map((plane) => copies.get(plane)), layout);
}

/** The browser's own planes cost a tenth of a canvas, but only some browsers say how those are turned. */
function rawFrameOf(source) {
  const isReady = source.readyState >= 2 || source instanceof ImageBitmap;
  if (!isReady || !("rotation" in (globalThis.VideoFrame?.prototype ?? {}))) return null;
  try {
    return new VideoFrame(source, { timestamp: 0 });
  } catch {
    return null; // the canvas will say why
  }
}

/** Its planes are the picture as it is shown, in a layout that the model reads. */
function isPlain({ format, colorSpace, rotation, flip, visibleRect }, width, height) {
  const isYuv = ["I420", "NV12"].includes(format) && colorSpace.matrix in FULL_RANGE_COLORS;
  const isAsShown = !rotation && !flip && visibleRect.width === width && visibleRect.height === height;
  return (isYuv || format in CHANNELS) && isAsShown && ORDINARY_PRIMARIES.includes(colorSpace.primaries);
}

async function readPlanes(raw) {
  const bytes = new Uint8Array(raw.allocationSize());
  const planes = await raw.copyTo(bytes);
  const [first, second = first, third = second] = planes.map(({ offset }, index) =>
    bytes.subarray(offset, planes[index + 1]?.offset),
  );
  const [row, chromaRow] = planes.map(({ stride }) => stride);
  const color = FULL_RANGE_COLORS[raw.colorSpace.matrix] + (raw.colorSpace.fullRange ? 0 : 1);
  const rest = {
    I420: [color, row, 1, chromaRow, 1, 0, 0, 0],
    NV12: [color, row, 1, chromaRow, 2, 0, 0, 1],
  }[raw.format] ?? [0, row, 4, row, 4, ...CHANNELS[raw.format]];
  return new Frame([first, second, third], [raw.visibleRect.width, raw.visibleRect.height, 0, 0, ...rest]);
}
