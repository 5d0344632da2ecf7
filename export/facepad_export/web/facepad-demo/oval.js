// The oval over the preview. The video and the drawing are both fitted whole, so they share the frame's coordinates.

import { OVAL_WIDTH } from "../facepad.js";

const HEIGHT_OVER_WIDTH = 1.35;

export function drawOval(svg, width, height) {
  const across = (OVAL_WIDTH * Math.min(width, height)) / 2;
  const down = HEIGHT_OVER_WIDTH * across;
  const half = (fall) => `a${across} ${down} 0 0 1 0 ${fall}`;
  const oval = `M${width / 2} ${height / 2 - down}${half(2 * down)}${half(-2 * down)}`;
  const [shade, ...outlines] = svg.children;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.style.setProperty("--line", `${across / 25}px`);
  shade.setAttribute("d", `M0 0h${width}v${height}H0z${oval}`);
  for (const outline of outlines) outline.setAttribute("d", oval);
}
