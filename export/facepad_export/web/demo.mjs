import { GUIDANCE, OVAL_WIDTH, runCamera } from "./camera.mjs";
import { Pipeline } from "./facepad.mjs";
import { benchmark, selfTest } from "./self-test.mjs";

const VERDICTS = { live: "Live", attack: "Not live", undecided: "Could not confirm" };
const element = (id) => document.getElementById(id);
let pipeline, template;

const ACTIONS = {
  check: () => attempt({}),
  challenge: () => attempt({ challenge: 3 }),
  async enrol() {
    const result = await attempt({ enroll: true });
    template = result.template ?? template;
    if (result.template) show("Enrolled. Now try Verify", 1);
  },
  async verify() {
    if ((await attempt({ templates: [template] })).isLive) show("Live, and it is you", 1);
  },
  forget() {
    template = undefined;
    show("Your template is deleted");
  },
  async test() {
    show("Working…");
    const { passed, report } = await selfTest(pipeline);
    element("details").textContent = `${report}\n\n${await benchmark(pipeline)}`;
    show(passed ? "This browser gives the desktop's scores" : "This browser differs from the desktop");
  },
};

async function attempt(options) {
  show(GUIDANCE.no_face);
  const onProgress = ({ guidance, progress }) => show(guidance, progress);
  const result = await runCamera(pipeline.session(options), element("video"), onProgress);
  show(VERDICTS[result.verdict], 1);
  // A real page would not say why an attempt failed, as that coaches an attacker.
  element("details").textContent = `${result.verdict} (${result.reason})`;
  document.body.dataset.verdict = result.verdict;
  return result;
}

function show(text, progress = 0) {
  // A screen reader speaks each change.
  if (element("message").textContent !== text) element("message").textContent = text;
  element("ring").setAttribute("stroke-dasharray", `${progress} 1`);
}

/** Sized by the camera's frame, of which the figure shows only the middle. */
function drawOval(frameWidth, frameHeight) {
  const { width, height } = document.querySelector("svg").viewBox.baseVal;
  const zoom = Math.max(width / frameWidth, height / frameHeight);
  const across = (OVAL_WIDTH * zoom * Math.min(frameWidth, frameHeight)) / 2;
  const down = 1.35 * across;
  const half = (fall) => `a${across} ${down} 0 0 1 0 ${fall}`;
  const oval = `M${width / 2} ${height / 2 - down}${half(2 * down)}${half(-2 * down)}`;
  element("shade").setAttribute("d", `M0 0h${width}v${height}H0z${oval}`);
  for (const id of ["oval", "ring"]) element(id).setAttribute("d", oval);
}

async function perform(action) {
  delete document.body.dataset.verdict;
  for (const id in ACTIONS) element(id).disabled = true;
  try {
    await action();
  } catch (error) {
    show(error.message);
  }
  const needs = { enrol: pipeline?.manifest.matcher, verify: template, forget: template };
  for (const id in ACTIONS) element(id).disabled = !(id in needs ? needs[id] : pipeline);
}

for (const [id, action] of Object.entries(ACTIONS)) {
  element(id).onclick = () => {
    element("details").textContent = "";
    perform(action);
  };
}
element("video").onresize = ({ target }) => target.videoWidth && drawOval(target.videoWidth, target.videoHeight);
drawOval(4, 3);
perform(async () => {
  pipeline = await Pipeline.load();
  show("Is the face live?");
});
