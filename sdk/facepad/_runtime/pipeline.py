"""A loaded model file."""

import dataclasses
import hashlib
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Self

from numpy.typing import ArrayLike

from facepad._frames.frame import Frame
from facepad._frames.media import MediaSource, as_media
from facepad._frames.videos import read_video
from facepad._runtime import inputs
from facepad._runtime.built_in import MATCHERS, announce_fallback, built_in_model
from facepad._runtime.comparison import Comparison, refusal
from facepad._runtime.engine import Engine
from facepad._runtime.manifest import (
    CHECKSUM_KEY,
    CHECKSUM_LENGTH,
    FORMAT_VERSION,
    MAX_MODEL_BYTES,
    Manifest,
    checksum_ok,
)
from facepad._runtime.migration import model_upgrades
from facepad._runtime.optimized import cached_copy
from facepad._runtime.results import Result
from facepad._runtime.session import Challenge, Session, session_settings
from facepad._runtime.templates import matcher_name, matcher_of
from facepad._runtime.tickets import ticket_settings
from facepad.errors import InputError, ModelError
from facepad.files import MODEL_FILE, PathLike, write_atomically

Source = Frame | MediaSource


class Pipeline:
    """A loaded model file. Make it once, with `Pipeline.load`, and keep it. It is safe to share between threads.

    Args:
        content: A model file's bytes.
        threads: How many work on each frame.
        name: What an error message calls the model.
        optimized: A copy that ONNX Runtime has optimised on this machine, which only makes loading quicker.
    """

    def __init__(
        self, content: bytes, *, threads: int = 1, name: str = "the model", optimized: Path | None = None
    ) -> None:
        try:
            if not checksum_ok(content):
                is_ours = CHECKSUM_KEY.encode() in content[-2 * CHECKSUM_LENGTH :]
                problem = "it is damaged" if is_ours else "it is damaged, cut short or not a facepad model file"
                raise ModelError(f"{problem}; copy it again, or make one with `facepad build`")
            self.engine = Engine(optimized or content, threads=threads)
            self.manifest = Manifest.from_json(self.engine.metadata.get("facepad.manifest", ""))
            if self.manifest.format_version < FORMAT_VERSION:
                self.engine = Engine(content + model_upgrades()[self.manifest.format_version - 1], threads=threads)
        except ModelError as error:
            raise ModelError(f"Cannot load {name}: {str(error).rstrip('.')}.") from error
        self.content = content
        """The file's bytes."""
        self._with_matcher: Callable[..., Self] | None = None
        self._stands_in_for: str | None = None

    @classmethod
    def load(
        cls, path: PathLike | None = None, *, recipe: str | None = None, matcher: str | None = None, threads: int = 1
    ) -> Self:
        """Load a model file, or a built-in model, which is built on first use and then cached.

        Args:
            path: A model file.
            recipe: In place of a file, the built-in model to load: `default` or `small`.
            matcher: In place of the built-in model's own: `mobilefacenet`, `relight3d` or `sface`.
            threads: How many work on each frame.

        Returns:
            The pipeline.

        Raises:
            FacepadError: The file is damaged or too new, or weights cannot be downloaded.
        """
        if path is None:
            model = built_in_model(recipe or "default", matcher)
            pipeline = cls(model.content, threads=threads, name="the built-in model", optimized=model.optimized)
            pipeline._stands_in_for = model.stands_in_for
            pipeline._with_matcher = None if matcher else cache(partial(cls.load, recipe=recipe, threads=threads))
            return pipeline
        if recipe or matcher:
            raise InputError("A model file is finished, so it takes no recipe or matcher; give one or the other.")
        try:
            if Path(path).stat().st_size > MAX_MODEL_BYTES:
                raise ModelError(f"Cannot load {path}: it is over the limit of 1 GiB for a model file.")
            content = Path(path).read_bytes()
            return cls(content, threads=threads, name=str(path), optimized=cached_copy(content))
        except OSError as error:
            raise ModelError(f"Cannot load {path}: {error.strerror}.") from error

    def _fitting(self, identity: str) -> Self:
        """Itself or, if it is a built-in model, the same with the built-in matcher that this `identity` names."""
        name = matcher_name(identity)
        if self._with_matcher and name in MATCHERS and name != matcher_name(matcher_of(self.manifest)["id"]):
            return self._with_matcher(matcher=name)
        return self

    def _use_matcher(self) -> dict[str, Any]:
        """Its part of the manifest. This refuses a model that has none, and announces a fallback once."""
        matcher = matcher_of(self.manifest)
        wanted, self._stands_in_for = self._stands_in_for, None
        if wanted:
            announce_fallback(wanted, matcher_name(matcher["id"]))
        return matcher

    def save(self, path: PathLike) -> None:
        """Write the model file to `path`, atomically. A file of another kind is never replaced."""
        if self.manifest.matcher:
            self._use_matcher()
        write_atomically(path, self.content, MODEL_FILE)

    @cached_property
    def sha256(self) -> str:
        """The hash of the whole file, in hexadecimal."""
        return hashlib.sha256(self.content).hexdigest()

    def check(
        self,
        source: Source,
        *,
        points: ArrayLike | None = None,
        templates: Sequence[bytes] | None = None,
        enroll: bool = False,
        ignore_quality: bool = False,
    ) -> Result:
        """Judge one picture.

        Args:
            source: A `Frame`, or a picture: its path, its bytes or an open file.
            points: The two eyes, or all five face points, in place of the detector.
            templates: One person's. The verdict is then live only if the face also matches one of them.
            enroll: Ask for the face's template.
            ignore_quality: Skip the quality gates. It is for evaluation protocols, never for an app.

        Returns:
            The result for the largest face. An attack is a result, not an exception.
        """
        frame = as_frame(source)
        feed = inputs.frame_inputs(frame, points)
        if enroll or templates:
            self._use_matcher()
        if enroll or ignore_quality:
            feed["settings"] = inputs.settings(enroll=enroll, ignore_quality=ignore_quality)
        if templates is not None:
            feed["templates"] = inputs.template_rows(templates, self.manifest)
        return Result.from_outputs(self.engine.run(feed), self.manifest, frame.scale)

    def enroll(self, source: Source) -> bytes:
        """Make a template from a photo of a face, or of an identity card. It need not be live.

        Args:
            source: A `Frame`, or a picture: its path, its bytes or an open file.

        Returns:
            The template, for `check`, `session` and `Gallery.add`, here or on any other host.

        Raises:
            FacepadError: The picture cannot be read, or does not show one clear, uncovered face.
        """
        return self._enrolled(*named_frame(source, "the picture"))[0]

    def compare(self, first: Source, second: Source) -> Comparison:
        """Say whether two pictures show one person. Either may be of an identity card, and neither need be live.

        Args:
            first: A `Frame`, or a picture: its path, its bytes or an open file.
            second: Another.

        Returns:
            Whether they match, their similarity, and the liveness check of each.

        Raises:
            FacepadError: A picture cannot be read, or does not show one clear, uncovered face.
        """
        template, one = self._enrolled(*named_frame(first, "the first picture"))
        _, other = self._enrolled(*named_frame(second, "the second picture"), templates=[template])
        [similarity], threshold = other.similarities, self._use_matcher()["threshold"]
        return Comparison(similarity > threshold, similarity, threshold, one, other)

    def _enrolled(self, frame: Frame, name: str, **options: Any) -> tuple[bytes, Result]:
        """The template, and the rest of the result."""
        result = self.check(frame, enroll=True, **options)
        if (problem := refusal(result)) or not result.template:
            raise InputError(f"{name} {problem}.")
        return result.template, dataclasses.replace(result, template=None)

    def session(
        self,
        *,
        challenge: Challenge | int = 0,
        template: bytes | Sequence[bytes] | None = None,
        timeout_ms: float | None = None,
        strictness: float = 0,
        enroll: bool = False,
        ticket: str | None = None,
    ) -> Session:
        """Start one attempt on a camera's frames.

        Args:
            challenge: True for three actions, a number of actions, or a `Challenge`.
            template: One template, or several of one person. The session ends live only if the face also matches.
            timeout_ms: By default, 10 s plus the actions' limits.
            strictness: 1 asks for twice the evidence, and 2 for three times.
            enroll: A live result then has a template, merged from the session's live frames.
            ticket: From `Verifier.issue`. It sets the options, and the session collects `evidence` for the server.

        Returns:
            The session, to be given frames.
        """
        if enroll or template:
            self._use_matcher()
        templates = [bytes(template)] if isinstance(template, bytes | bytearray | memoryview) else template
        rows = inputs.template_rows(templates, self.manifest)
        if ticket is not None:
            if challenge or timeout_ms is not None or strictness or enroll:
                raise InputError("A ticket sets the session's options, so give it no other but `template`.")
            return Session(self.engine, self.manifest, ticket_settings(ticket, self.manifest), rows, ticket)
        settings = session_settings(self.manifest.limits, challenge, timeout_ms, strictness, enroll)
        return Session(self.engine, self.manifest, settings, rows)

    def check_video(self, path: MediaSource, session: Session | None = None) -> Result:
        """Run a session on a video file, which is decoded only as far as the verdict needs.

        Args:
            path: The video: its path, its bytes or an open file.
            session: A new session, for options other than the defaults.

        Returns:
            The session's final result.
        """
        session = session or self.session()
        for _ in session.play(read_video(path)):
            pass
        return session.finish()


def as_pipeline(model: Pipeline | PathLike | None) -> Pipeline:
    return model if isinstance(model, Pipeline) else Pipeline.load(model)


def as_frame(source: Source) -> Frame:
    if isinstance(source, Frame):
        return source
    from facepad._frames.pictures import read_picture  # camera apps never load Pillow

    return read_picture(source)


def named_frame(source: Source, name: str) -> tuple[Frame, str]:
    """The frame, and what messages call it: its file's name, or else `name`."""
    if isinstance(source, Frame):
        return source, name
    media = as_media(source, name)
    return as_frame(media), media.name
