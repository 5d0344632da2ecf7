// A picture file that the user chooses.

import { FacepadError } from "../facepad.js";

// Enough for the portrait on a card. A phone's largest photos would not fit in its browser's canvas.
const LONGEST_SIDE = 2560;

/** Gives an upright ImageBitmap. */
export async function openPhoto(file) {
  const full = await createImageBitmap(file).catch((error) => {
    throw new FacepadError("photo", "The file is not a picture.", error);
  });
  const zoom = LONGEST_SIDE / Math.max(full.width, full.height);
  if (zoom >= 1) return full;
  const [resizeWidth, resizeHeight] = [full.width, full.height].map((side) => Math.ceil(side * zoom));
  return createImageBitmap(full, { resizeWidth, resizeHeight, resizeQuality: "high" }).finally(() => full.close());
}
