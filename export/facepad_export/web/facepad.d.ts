/** Only `live` means accept. */
export type Verdict = "live" | "attack" | "undecided";

/** Such as `no_face` or `too_dark`. Plugins and later releases add to those that the manual lists. */
export type Reason = string;

/** What a challenge can ask for. Left and right are the user's own. */
export type Action = "turn_left" | "turn_right" | "nod" | "blink" | "open_mouth";

/** A picture. A style that mirrors an element has no effect on it. */
export type Source =
  | HTMLVideoElement
  | HTMLImageElement
  | HTMLCanvasElement
  | OffscreenCanvas
  | ImageBitmap
  | Pixels
  | Frame;

/** RGBA bytes, as in `ImageData`. */
export interface Pixels {
  data: Uint8Array | ImageData["data"];
  width: number;
  height: number;
}

/** In pixels of the upright, unmirrored picture. */
export interface Face {
  box: [x: number, y: number, width: number, height: number];
  /** x and y of the eye on the picture's left, the other eye, the nose tip and the mouth's two corners. */
  points: number[];
  confidence: number;
}

export interface Result {
  /** Accept the user only when this is true. */
  isLive: boolean;
  verdict: Verdict;
  /** Why or, while a session goes on, what the user should do. */
  reason: Reason;
  /** The reason as a short English text for the user. */
  guidance: string;
  /** Behind a final `undecided`: the advice that held it back most, `wrong_action`, `late_action`, or the reason. */
  cause: Reason | null;
  /** The cause as a short English text that says what to do; empty when there is none. */
  causeGuidance: string;
  /** This frame's, from 0 to 1 and higher for live; null without a face. */
  score: number | null;
  face: Face | null;
  /** False while a session wants more frames. */
  final: boolean;
  /** 0 to 1, for a progress ring. */
  progress: number;
  /** In a challenge, the number of the action that is asked for, from 1. Otherwise 0. */
  step: number;
  stepCount: number;
  /** In a session, the time left for the action that is asked for or, with none, for the session. */
  timeLeftMs: number | null;
  /** This frame is the session's best so far. */
  isBestFrame: boolean;
  /** One for each template that was given, when there was a face to compare. */
  similarities: number[];
  /** With `enroll`: a picture's, if its face can be enrolled, or a session's, once that has ended live. */
  template: Template | null;
}

export interface Comparison {
  /** The pictures show one person, live or not. */
  match: boolean;
  similarity: number;
  threshold: number;
  /** The liveness check of each picture. The second is live only if it also matches. */
  first: Result;
  second: Result;
}

/** A template, the bytes in which any host stored it, or what IndexedDB makes of it. */
export type StoredTemplate = { matcher: string; data: Uint8Array } | Uint8Array | ArrayBuffer;

/** An enrolled face. It is biometric data, and is not encrypted. */
export class Template {
  private constructor();
  /** The identity of the matcher that made it. A model with another matcher refuses it. */
  readonly matcher: string;
  readonly data: Uint8Array;
  static from(stored: StoredTemplate): Template;
  /** The bytes to store, which every host opens. */
  toBytes(): Uint8Array<ArrayBuffer>;
}

export interface CheckOptions {
  /** Ask for a template. */
  enroll?: boolean;
  /** One or more. `live` then needs a match as well. */
  templates?: readonly StoredTemplate[];
}

export interface SessionOptions extends CheckOptions {
  /** How many actions to ask for, up to 8; true is 3. */
  challenge?: number | boolean;
  /** The ones to draw from; by default all. */
  actions?: readonly Action[];
  /** The time for each action. */
  actionLimitMs?: number;
  timeoutMs?: number;
  /** 1 asks for twice the evidence, 2 for three times. */
  strictness?: number;
  ticket?: never;
}

/** A ticket holds all the settings, so only templates may come with it. */
export type TicketOptions = { ticket: string; templates?: readonly StoredTemplate[] } & {
  [Name in Exclude<keyof SessionOptions, "ticket" | "templates">]?: never;
};

export interface LoadOptions {
  /** An exported folder's address; by default this module's own. */
  folder?: string | URL;
  /** Gets the share that has been downloaded, from 0 to 1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

/** The part of manifest.json that a page is likely to need. */
export interface Manifest {
  format_version: number;
  sha256: string;
  matcher: { id: string; template_bytes: number; threshold: number } | null;
  guidance: Record<Reason, string>;
}

/** A model, which runs in a Worker of its own. */
export class Pipeline {
  private constructor();
  static load(folderOrOptions?: string | URL | LoadOptions): Promise<Pipeline>;
  readonly manifest: Manifest;
  /** Judges one picture. */
  check(source: Source, options?: CheckOptions): Promise<Result>;
  /** Either picture may be of an identity card. One without a single clear face throws an error of kind `face`. */
  compare(first: Source, second: Source): Promise<Comparison>;
  /** Starts one attempt on a camera's frames. */
  session(options?: SessionOptions | TicketOptions): Session;
  /** Frees the model, once the runs in progress have ended. */
  close(): Promise<void>;
}

/** One attempt by one person. `Pipeline.session` makes it. */
export class Session {
  private constructor();
  /** The latest result. */
  readonly result: Result;
  /** Adds a frame, with its time on any steady clock. Await each one. A final result is given again. */
  update(source: Source, timestampMs?: number): Promise<Result>;
  /** Ends the session because the frames have run out. Without a verdict yet, it is undecided. */
  finish(): Result;
  /** With a ticket, what the server needs to judge this session for itself. It shows the user's face. */
  evidence(): Uint8Array<ArrayBuffer>;
}

export interface CameraOptions {
  /** Gets each result but the final one. */
  onProgress?: (result: Result) => void;
  /** Aborting it ends the session, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

/** Shows the front camera in `video` until the session ends. Then it closes the camera and clears the video. */
export function runCamera(
  session: Session,
  video: HTMLVideoElement,
  onProgressOrOptions?: CameraOptions["onProgress"] | CameraOptions,
): Promise<Result>;

/** A camera's own buffer. */
export class Frame {
  /** Three planes and twelve numbers, as the model file takes them. */
  constructor(planes: readonly Uint8Array[], layout: readonly number[]);
  readonly planes: readonly Uint8Array[];
  readonly layout: readonly number[];
  /** `rotation` is the degrees clockwise that turn the pixels upright. */
  static fromRgba(pixels: Pixels, options?: { rotation?: 0 | 90 | 180 | 270; mirrored?: boolean }): Frame;
}

export type ErrorKind =
  | "input"
  | "model"
  | "template"
  | "face"
  | "closed"
  | "permission_denied"
  | "no_camera"
  | "camera"
  | "canvas_blocked";

/** Something that the page or its user can put right. An attack is a result, and never an error. */
export class FacepadError extends Error {
  private constructor();
  readonly kind: ErrorKind;
  /** With the kind `face`, which picture was refused, and why. */
  readonly picture?: "first" | "second";
  readonly reason?: Reason;
}

/** Every reason of the exported model, with its text. */
export const GUIDANCE: Readonly<Record<Reason, string>>;

/** How wide to draw an oval, as a share of the frame's shorter side. */
export const OVAL_WIDTH: number;
