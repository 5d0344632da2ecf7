// Proves that this browser gives the desktop's scores, and times it. docs/export.md has the format.

import { download, inFolder } from "./download.js";
import { require } from "./errors.js";
import { Frame } from "./frame.js";
import { fixedInputs } from "./inputs.js";
import { toResult } from "./results.js";
import { Session } from "./session.js";

const TOLERANCES = { score: 1e-3, similarities: 1e-3, box: 0.5 };
const FOLDER = new URL("..", import.meta.url);
const CALLS = 20;

/** Gives `passed`, and a `report` in words. */
export async function selfTest(pipeline, { signal, onProgress } = {}) {
  const { manifest } = pipeline;
  const rows = await readRows(signal);
  const failures = [];
  let name, session, own;
  let worst = 0;
  for (const [index, row] of rows.entries()) {
    signal?.throwIfAborted();
    onProgress?.(index / rows.length);
    const template =
      row.template === "own" ? own : row.template && { matcher: manifest.matcher.id, data: row.template };
    if (row.template && !template) {
      failures.push(`${row.case}: no template was enrolled`);
      continue;
    }
    const inputs = fixedInputs(manifest, row.settings, template ? [template] : undefined);
    if (row.case !== name) session = new Session(pipeline, inputs);
    name = row.case;
    const result = row.settings[manifest.codes.settings.indexOf("session")]
      ? await session.update(row.frame, Number(row.timestamp_ms))
      : toResult(await pipeline.run(row.frame, inputs), manifest);
    own = result.template ?? own;

    const fail = (column, found) => failures.push(`${name}: ${column} is ${found}, not ${row[column]}`);
    const words = { verdict: result.verdict, reason: result.reason, final: String(Number(result.final)) };
    Object.entries(words).forEach(([column, found]) => found === row[column] || fail(column, found));
    const values = {
      score: result.score === null ? [] : [result.score],
      similarities: result.similarities,
      box: result.face?.box ?? [],
    };
    for (const [column, found] of Object.entries(values)) {
      const gap = difference(found, numbers(row[column]));
      if (!(gap <= TOLERANCES[column])) fail(column, found);
      if (column !== "box") worst = Math.max(worst, gap);
    }
  }
  const summary = `${rows.length} frames, largest score difference ${worst.toExponential(1)}`;
  const passed = failures.length === 0;
  return { passed, report: [`Self-test ${passed ? "passed" : "FAILED"}: ${summary}`, ...failures].join("\n") };
}

/** A line for each kind of call, with its 10th, 50th and 90th percentiles in milliseconds. */
export async function benchmark(pipeline, { signal, onProgress } = {}) {
  const [{ frame }] = await readRows(signal);
  const { strictness, timeout_ms: timeoutMs } = pipeline.manifest.limits;
  let session;
  let nowMs = 0;
  const kinds = {
    check: () => pipeline.check(frame),
    session: () => {
      if (session?.result.final ?? true) session = pipeline.session({ strictness, timeoutMs });
      return session.update(frame, (nowMs += 1000 / 30));
    },
  };
  const template = pipeline.manifest.matcher && (await pipeline.check(frame, { enroll: true })).template;
  if (template) {
    kinds.enroll = () => pipeline.check(frame, { enroll: true });
    kinds.verify = () => pipeline.check(frame, { templates: [template] });
  }
  const lines = ["ms          p10     p50     p90"];
  for (const [kind, call] of Object.entries(kinds)) {
    const ms = [];
    for (let index = -Math.ceil(CALLS / 4); index < CALLS; index++) {
      signal?.throwIfAborted();
      onProgress?.((lines.length - 1 + Math.max(0, index) / CALLS) / Object.keys(kinds).length);
      const start = performance.now();
      await call();
      if (index >= 0) ms.push(performance.now() - start);
    }
    ms.sort((one, other) => one - other);
    lines.push(
      kind.padEnd(7) + [0.1, 0.5, 0.9].map((part) => ms[Math.floor(CALLS * part)].toFixed(2).padStart(8)).join(""),
    );
  }
  return lines.join("\n");
}

async function readRows(signal) {
  const files = ["self-test.tsv", "self-test.bin"].map((name) => ({ address: inFolder(FOLDER, name) }));
  const [text, data] = await download(files, { signal });
  const [title, header, ...lines] = new TextDecoder().decode(text).trimEnd().split(/\r?\n/);
  const isKnown = title === "facepad-self-test\t1" && lines.length;
  require(isKnown, "self-test.tsv is damaged or has a newer format; export it again.");
  const span = (cell) => {
    const [offset, length] = numbers(cell);
    return data.subarray(offset, offset + length);
  };
  return lines.map((line) => {
    const cells = line.split("\t");
    const row = Object.fromEntries(header.split("\t").map((column, index) => [column, cells[index]]));
    const frame = new Frame(Array(3).fill(span(row.frame)), numbers(row.layout));
    const template = row.template === "own" ? "own" : row.template !== "-" && span(row.template);
    return { ...row, frame, template, settings: numbers(row.settings) };
  });
}

function numbers(cell) {
  return cell === "-" ? [] : cell.split(",").map(Number);
}

function difference(found, expected) {
  if (found.length !== expected.length) return Infinity;
  return Math.max(0, ...found.map((value, index) => Math.abs(value - expected[index])));
}
