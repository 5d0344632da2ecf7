// Opens a page in headless Chromium, runs the steps that standard input gives as JSON, and prints what happened.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const { executablePath, url, clip, allowCamera, steps } = JSON.parse(readFileSync(0, "utf8"));
const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
args.push(allowCamera ? "--use-fake-ui-for-media-stream" : "--use-fake-ui-for-media-stream=deny");
if (clip) args.push("--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${clip}`);

const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 390, height: 760 } });
const seen = { values: [], requests: [], errors: [] };
page.setDefaultTimeout(120_000);
page.on("request", (request) => seen.requests.push(request.url()));
page.on("pageerror", (error) => seen.errors.push(error.message));

/** The main thread's own time, which a busy machine does not inflate. */
async function cpuMsOf(expression) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const used = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  const before = await used();
  await page.evaluate(expression);
  return ((await used()) - before) * 1000;
}

try {
  await page.goto(url);
  for (const step of steps) {
    if (step.click) await page.click(step.click);
    if (step.wait) await page.waitForSelector(step.wait);
    if (step.screenshot) await page.screenshot({ path: step.screenshot });
    if (step.text) seen.values.push(await page.textContent(step.text));
    if (step.cpuMsOf) seen.values.push(await cpuMsOf(step.cpuMsOf));
    if (step.script) seen.values.push(await page.evaluate(`(async () => { ${step.script} })()`));
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(seen));
