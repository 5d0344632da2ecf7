/** Something that the page or its user can put right. facepad.d.ts lists the kinds. */
export class FacepadError extends Error {
  constructor(kind, message, cause) {
    super(message, { cause });
    this.name = "FacepadError";
    this.kind = kind;
  }
}

export function require(condition, message, kind = "input") {
  if (!condition) throw new FacepadError(kind, message);
}

/** A mistyped name, or a failed look-up, must not turn verification into a plain liveness check. */
export function checkOptions(options, names) {
  require(typeof options === "object" && options !== null, `The options must be an object, with ${names.join(", ")}.`);
  for (const name of Object.keys(options)) {
    require(names.includes(name), `There is no option ${name} here; the options are ${names.join(", ")}.`);
  }
  const { templates } = options;
  const isListed = Array.isArray(templates) && templates.length > 0 && [...templates].every(Boolean);
  const isSafe = isListed || !("templates" in options);
  require(isSafe, "templates must list at least one; enrol the person first.", "template");
  return options;
}
