// An enrolled face, and the bytes in which every host stores it. docs/model-file.md has the format.

import { join, utf8 } from "./bytes.js";
import { require } from "./errors.js";

const HEAD = utf8("FPTP\x01");
const DAMAGED = "A template is damaged, or is from a newer facepad; enrol the person again.";

export class Template {
  constructor(matcher, data) {
    this.matcher = matcher;
    this.data = data;
  }

  /** From any host's stored bytes, or from the `{ matcher, data }` that IndexedDB makes of a template. */
  static from(stored) {
    if (stored instanceof ArrayBuffer) return Template.from(new Uint8Array(stored));
    if (!(stored instanceof Uint8Array)) {
      require(typeof stored?.matcher === "string" && stored.data instanceof Uint8Array, DAMAGED, "template");
      return new Template(stored.matcher, stored.data);
    }
    const start = HEAD.length + 1 + stored[HEAD.length];
    require(HEAD.every((byte, index) => stored[index] === byte) && start < stored.length, DAMAGED, "template");
    return new Template(new TextDecoder().decode(stored.subarray(HEAD.length + 1, start)), stored.slice(start));
  }

  toBytes() {
    const matcher = utf8(this.matcher);
    return join([HEAD, [matcher.length], matcher, this.data]);
  }
}

/** The model's `templates` input, one template a row. */
export function templateRows(templates, { id, template_bytes: width }) {
  const rows = new Uint8Array(templates.length * width);
  templates.map(Template.from).forEach(({ matcher, data }, index) => {
    const foreign = `A template is from the matcher ${matcher}, not ${id}; enrol the person again.`;
    require(matcher === id, foreign, "template");
    require(data.length === width, DAMAGED, "template");
    rows.set(data, index * width);
  });
  return rows;
}
