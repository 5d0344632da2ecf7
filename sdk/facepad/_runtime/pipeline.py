"""A loaded model file."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from facepad._frames.frame import Frame
from facepad._frames.videos import read_video
from facepad._runtime import inputs
from facepad._runtime.default_model import default_model_path
from facepad._runtime.engine import Engine
from facepad._runtime.manifest import CHECKSUM_KEY, CHECKSUM_LENGTH, MAX_MODEL_BYTES, Manifest, is_whole
from facepad._runtime.results import Result
from facepad._runtime.session import Challenge, Session, session_settings
from facepad.errors import InputError, ModelError
from facepad.files import PathLike, write_atomically


class Pipeline:
    """Load it once and keep it. It is safe to share between threads."""

    def __init__(self, content: bytes, *, threads: int = 1, name: str = "the model", optimized: bytes = b"") -> None:
        """`content` is a model file's bytes. Its `optimized` copy, if whole, is only a quicker way to load it."""
        try:
            if not is_whole(content):
                is_ours = CHECKSUM_KEY.encode() in content[-2 * CHECKSUM_LENGTH :]
                problem = "it is damaged" if is_ours else "it is damaged, cut short or not a facepad model file"
                raise ModelError(f"{problem}; copy it again, or make one with `facepad build`")
            self.engine = Engine(optimized if is_whole(optimized) else content, threads=threads)
            self.manifest = Manifest.from_json(self.engine.metadata.get("facepad.manifest", ""))
        except ModelError as error:
            raise ModelError(f"Cannot load {name}: {str(error).rstrip('.')}.") from error
        self.content = content

    @classmethod
    def load(cls, path: PathLike | None = None, *, threads: int = 1) -> Self:
        """A model file, or the built-in model, which is built on first use. `threads` work on each frame."""
        file = default_model_path() if path is None else Path(path)
        try:
            if file.stat().st_size > MAX_MODEL_BYTES:
                raise ModelError(f"Cannot load {file}: it is over the limit of 1 GiB for a model file.")
            copy = file.with_suffix(".ort")
            optimized = copy.read_bytes() if path is None and copy.exists() else b""
            return cls(file.read_bytes(), threads=threads, name=str(file), optimized=optimized)
        except OSError as error:
            raise ModelError(f"Cannot load {file}: {error.strerror}.") from error

    def save(self, path: PathLike) -> None:
        write_atomically(path, self.content)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def check(
        self,
        source: Frame | PathLike,
        *,
        points: ArrayLike | None = None,
        templates: Sequence[bytes] | None = None,
        enroll: bool = False,
        ignore_quality: bool = False,
    ) -> Result:
        """Judge one picture.

        `points` (the two eyes, or all five) stand in for the detector. With `templates`, the verdict is live only
        if the face also matches one of them. `enroll` asks for the face's template. `ignore_quality` is for
        evaluation protocols, never for an app.
        """
        frame = as_frame(source)
        feed = inputs.frame_inputs(frame, points)
        if enroll:
            inputs.require_matcher(self.manifest.template_bytes)
        if enroll or ignore_quality:
            feed["settings"] = inputs.settings(enroll=enroll, ignore_quality=ignore_quality)
        if templates is not None:
            feed["templates"] = inputs.template_rows(templates, self.manifest.template_bytes)
        return Result.from_outputs(self.engine.run(feed), frame.scale)

    def session(
        self,
        *,
        challenge: Challenge | int = 0,
        template: bytes | Sequence[bytes] | None = None,
        timeout_ms: float | None = None,
        strictness: float = 0,
        enroll: bool = False,
    ) -> Session:
        """Start one attempt on a camera's frames.

        `challenge` is True, a number of actions, or a `Challenge`. With a `template` (or several of one person), it
        ends live only if the face also matches. The time-out is by default 10 s plus the actions' limits.
        `strictness` 1 asks for twice the evidence, 2 for three times. With `enroll`, a live result has the best
        frame's template.
        """
        if enroll:
            inputs.require_matcher(self.manifest.template_bytes)
        templates = [template] if isinstance(template, bytes) else template
        rows = inputs.template_rows(templates, self.manifest.template_bytes)
        return Session(self.engine, session_settings(challenge, timeout_ms, strictness, enroll), rows)

    def check_video(self, path: PathLike, session: Session | None = None) -> Result:
        """The verdict of a session on a video file, which is decoded only as far as that needs."""
        session = session or self.session()
        for _ in session.play(read_video(path)):
            pass
        return session.finish()


def as_pipeline(model: Pipeline | PathLike | None) -> Pipeline:
    return model if isinstance(model, Pipeline) else Pipeline.load(model)


def as_frame(source: Frame | PathLike) -> Frame:
    if isinstance(source, Frame):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Expected a path or a Frame, not {type(source).__name__}: an array does not say its channel order, "
            "so wrap it with Frame.from_bgr (OpenCV) or Frame.from_rgb."
        )
    from facepad._frames.pictures import read_picture  # camera apps never load Pillow

    return read_picture(source)
