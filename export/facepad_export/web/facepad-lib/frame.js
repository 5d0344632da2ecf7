// A frame: three strided byte planes, and the model file's `layout`.

import { require } from "./errors.js";

const MAX_SIDE = 32768;

export class Frame {
  /** `planes` are three Uint8Arrays, and `layout` is the model file's twelve numbers. */
  constructor(planes, layout) {
    const areBytes = planes.every((plane) => plane instanceof Uint8Array);
    require(planes.length === 3 && areBytes, "A frame has three Uint8Arrays.");
    require(layout.length === 12 && layout.every(Number.isInteger), "A layout has 12 whole numbers.");
    const [width, height, rotation, , color] = layout;
    require([0, 90, 180, 270].includes(rotation), `The rotation must be 0, 90, 180 or 270 degrees, not ${rotation}.`);
    const fits = Math.min(width, height) >= 1 && Math.max(width, height) <= MAX_SIDE;
    require(fits, `A frame's sides must be 1 to ${MAX_SIDE} pixels, not ${width}×${height}.`);
    planes.forEach((plane, index) => {
      const name = (color ? "YUV" : "RGB")[index];
      const [row, pixel] = layout.slice(index ? 7 : 5);
      const shift = color && index ? 1 : 0;
      const needed = layout[9 + index] + ((height - 1) >> shift) * row + ((width - 1) >> shift) * pixel + 1;
      const isWhole = plane.length >= needed;
      require(isWhole, `The ${name} plane has ${plane.length} bytes, but its size and strides need ${needed}.`);
    });
    this.planes = planes;
    this.layout = layout;
  }

  /** From ImageData, or anything with its `data`, `width` and `height`. */
  static fromRgba({ data, width, height }, { rotation = 0, mirrored = false } = {}) {
    require(data?.BYTES_PER_ELEMENT === 1, "Pixels must be bytes in 0..255, as in ImageData.");
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.length);
    const strides = [4 * width, 4, 4 * width, 4];
    return new Frame([bytes, bytes, bytes], [width, height, rotation, Number(mirrored), 0, ...strides, 0, 1, 2]);
  }
}
