// Page.film runs this, with `pictures` and `stepMs`. A canvas stands in for the camera. The film and the page's clock
// move on only when the page asks for a frame, so a busy machine changes no result.
// While `camera.holds()` is true, the film stands still. `camera.isDead` stops its frames.

const decode = (text) => createImageBitmap(new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]));
const frames = await Promise.all(pictures.map(decode));
const canvas = Object.assign(document.createElement("canvas"), { width: frames[0].width, height: frames[0].height });
const camera = (window.camera = { streams: [], holds: () => false, isDead: false, index: 0 });
let nowMs = performance.now();
const draw = () => camera.isDead || canvas.getContext("2d").drawImage(frames[camera.index % frames.length], 0, 0);

performance.now = () => nowMs;
MediaDevices.prototype.getUserMedia = async () => {
  canvas.getContext("2d");
  camera.index = -1;
  camera.streams.push(canvas.captureStream(30));
  return camera.streams.at(-1);
};
const whenShown = (window.whenShown ??= HTMLVideoElement.prototype.requestVideoFrameCallback);
HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
  const isHeld = camera.index >= 0 && camera.holds();
  camera.index += isHeld ? 0 : 1;
  nowMs += isHeld ? 0.01 : stepMs;
  const drawing = setInterval(() => (this.srcObject ? draw() : clearInterval(drawing)), 50);
  draw();
  return whenShown.call(this, (...given) => {
    clearInterval(drawing);
    callback(...given);
  });
};
