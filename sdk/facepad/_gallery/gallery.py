"""Enrolling, verifying and identifying people."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from facepad._frames.frame import Frame
from facepad._frames.media import as_media
from facepad._frames.videos import is_video
from facepad._gallery import search
from facepad._gallery.enrolment import capture, require_one_person
from facepad._gallery.store import MAX_TEMPLATES_A_PERSON, Person, Transaction, clean_name, transaction
from facepad._runtime.comparison import refusal
from facepad._runtime.inputs import template_rows
from facepad._runtime.pipeline import Pipeline, Source, as_frame
from facepad._runtime.results import Result
from facepad._runtime.session import Challenge
from facepad._runtime.templates import matcher_of, unwrap, wrap
from facepad.codes import Reason, Verdict
from facepad.errors import InputError
from facepad.files import PathLike

MAX_CANDIDATES = 1000
_TEMPLATES_AT_ONCE = 5000


@dataclass(frozen=True)
class Verification:
    """The result of `Gallery.verify`. It is true when the face is accepted."""

    accepted: bool
    """The face is both live and the person's. Otherwise `result.reason` says why not."""
    similarity: float | None
    """The similarity to the person's nearest template; None when there was no face."""
    threshold: float
    """A similarity above this is a match."""
    result: Result
    """The result of the liveness check."""

    def __bool__(self) -> bool:
        return self.accepted


class Candidate(NamedTuple):
    """An enrolled person, and the similarity of their best template to the face."""

    name: str
    score: float


@dataclass(frozen=True)
class Identification:
    """The result of `Gallery.identify`. It is true only when there is a match and the face is live."""

    match: str | None
    """The best candidate's name, if above the threshold in a picture of good quality. It may not be a live face."""
    candidates: tuple[Candidate, ...]
    """The most similar people, best first."""
    threshold: float
    """The threshold for a match, which rises with the gallery's size."""
    result: Result
    """The result of the liveness check."""

    def __bool__(self) -> bool:
        return self.match is not None and self.result.verdict is Verdict.LIVE


class Gallery:
    """People and their face templates, in one SQLite file. Threads and processes may share it.

    Args:
        path: The gallery's file. The first enrolment creates it.
        pipeline: The model that makes and compares templates. The default is the built-in model. A built-in
            model takes on the matcher that made the gallery, unless it was loaded with `matcher`.
    """

    def __init__(self, path: PathLike, pipeline: Pipeline | None = None) -> None:
        self.path, self._given = Path(path), pipeline

    @cached_property
    def pipeline(self) -> Pipeline:
        """The model that makes and compares templates."""
        pipeline = self._given or Pipeline.load()
        if not self.path.exists():
            return pipeline
        with transaction(self.path) as store:
            made_by = store.first_matcher()
        return pipeline._fitting(made_by)

    @property
    def _matcher(self) -> dict[str, Any]:
        return matcher_of(self.pipeline.manifest)

    def _read(self, store: Transaction, number: int) -> tuple[str, bytes]:
        name, raw = store.template(number, self._matcher["id"])
        return name, wrap(raw, self.pipeline.manifest)

    def enroll(
        self,
        name: str,
        *sources: Source,
        landmarks: Sequence[PathLike] = (),
        texture: PathLike | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Add a template for each photo, frame or scan. If one is refused, none is added.

        Args:
            name: The person's name, of 1 to 200 characters.
            *sources: Frames, photos (paths, bytes or open files), or paths of 3D scans.
            landmarks: A landmarks file for each source, or none.
            texture: The texture of a scan that does not name its own.
            replace: Erase the person's earlier templates.
            force: Skip the quality checks, and the check that all sources show one person.

        Raises:
            InputError: A source cannot be read, has no face, is of poor quality or shows another person.
        """
        name = clean_name(name)
        if not 0 < len(sources) <= MAX_TEMPLATES_A_PERSON:
            raise InputError(f"An enrolment takes 1 to {MAX_TEMPLATES_A_PERSON} photos or scans, not {len(sources)}.")
        if landmarks and len(landmarks) != len(sources):
            raise InputError(f"Give a landmarks file for each of the {len(sources)} photos or scans, or for none.")
        matcher_of(self.pipeline.manifest)
        captures = [
            capture(self.pipeline, source, points, texture, ignore_quality=force)
            for source, points in itertools.zip_longest(sources, landmarks)
        ]
        if not force:
            enrolled = []
            if self.path.exists() and not replace:
                with transaction(self.path) as store:
                    enrolled = [self._read(store, number)[1] for number in store.ids_of(name)]
            require_one_person(self.pipeline, captures, name, enrolled)
        self.add(name, [made.template for made in captures], replace=replace)

    def add(self, name: str, templates: Sequence[bytes], *, replace: bool = False) -> None:
        """Store templates that this model has made, such as a session's `result.template`.

        Args:
            name: The person's name.
            templates: The templates to add.
            replace: Erase the person's earlier templates.
        """
        name, matcher = clean_name(name), self._matcher
        rows = [row.tobytes() for row in template_rows(templates, self.pipeline.manifest)]
        with transaction(self.path, write=True, create=True) as store:
            if replace:
                store.erase(name)
            for number in store.ids_of(name):
                store.template(number, matcher["id"])  # refuses another matcher's
            store.add(name, rows, matcher["id"], matcher["shortlist_bytes"])

    def remove(self, *names: str) -> None:
        """Erase people, overwriting their bytes.

        Args:
            *names: Who to erase.

        Raises:
            GalleryError: A name is not enrolled. Nobody is erased then.
        """
        with transaction(self.path, write=True) as store:
            for name in names:
                store.require(clean_name(name))
            store.erase(*map(clean_name, names))

    def people(self) -> list[Person]:
        """List who is enrolled.

        Returns:
            Each person's `name`, number of `templates` and `matcher`, sorted by name.
        """
        with transaction(self.path) as store:
            return store.people()

    def templates(self, name: str) -> list[bytes]:
        """Read a person's templates.

        Args:
            name: The person's name.

        Returns:
            The templates, as `Pipeline.session(template=...)` takes them.

        Raises:
            GalleryError: The person is not enrolled, or was enrolled with another matcher.
        """
        matcher_of(self.pipeline.manifest)
        with transaction(self.path) as store:
            return [self._read(store, number)[1] for number in store.require(clean_name(name))]

    def all_templates(self) -> Iterator[tuple[str, bytes]]:
        """Read the whole gallery.

        Yields:
            The owner's name and the template, for each template.
        """
        matcher = self._matcher
        with transaction(self.path) as store:
            for number, _ in store.shortlist_vectors(matcher["id"], matcher["shortlist_bytes"]):
                yield self._read(store, number)

    def verify(
        self,
        name: str,
        source: Source,
        *,
        challenge: Challenge | int = 0,
        timeout_ms: float | None = None,
        strictness: float = 0,
    ) -> Verification:
        """Accept a picture or a video only if it shows one face that is both live and the person's.

        Args:
            name: Who the person claims to be.
            source: A frame, a picture or a video: its path, its bytes or an open file.
            challenge: For a video, as in `Pipeline.session`.
            timeout_ms: For a video, as in `Pipeline.session`.
            strictness: For a video, as in `Pipeline.session`.

        Returns:
            Whether the face is accepted, its similarity, and the result of the liveness check.

        Raises:
            GalleryError: The person is not enrolled, or was enrolled with another matcher.
        """
        templates = self.templates(name)
        source = source if isinstance(source, Frame) else as_media(source)
        if not isinstance(source, Frame) and is_video(source):
            session = self.pipeline.session(
                template=templates, challenge=challenge, timeout_ms=timeout_ms, strictness=strictness
            )
            return self._verification(self.pipeline.check_video(source, session))
        frame = as_frame(source)
        if challenge or strictness or timeout_ms is not None:
            raise InputError(f"{source} is one picture; a challenge, strictness or time-out needs a video or a camera.")
        return self._verification(self.pipeline.check(frame, templates=templates))

    def _verification(self, result: Result) -> Verification:
        similarity = max(_finite(result.similarities), default=None)
        return Verification(result.verdict is Verdict.LIVE, similarity, self._matcher["threshold"], result)

    def identify(self, source: Source, top: int = 5) -> Identification:
        """Find whose face is the largest in a picture. A match does not need a live face.

        Args:
            source: A frame, or a picture: its path, its bytes or an open file.
            top: How many candidates to list, from 1 to 1,000.

        Returns:
            The match, if there is one, and the most similar people.
        """
        if not 0 < top <= MAX_CANDIDATES:
            raise InputError(f"The number of candidates must be 1 to {MAX_CANDIDATES}, not {top}.")
        matcher, frame = self._matcher, as_frame(source)
        size = matcher["shortlist_bytes"]
        result = self.pipeline.check(frame, enroll=True)
        has_mesh = result.face is not None and result.face.confidence >= 0.5
        # A picture that is unfit for a match still gets candidates.
        probe = (
            (result.template or self.pipeline.check(frame, enroll=True, ignore_quality=True).template)
            if has_mesh
            else None
        )
        with transaction(self.path) as store:
            stored = store.shortlist_vectors(matcher["id"], size)
            if probe and size:
                vector = unwrap(probe, self.pipeline.manifest)[:size]
                ids, count = search.shortlist(stored, vector, max(search.SHORTLIST, 4 * top))
            else:
                count = len(ids := [number for number, _ in stored])
            rows = [self._read(store, number) for number in ids if probe]

        best: dict[str, float] = {}
        for start in range(0, len(rows), _TEMPLATES_AT_ONCE):
            names, templates = zip(*rows[start : start + _TEMPLATES_AT_ONCE], strict=True)
            compared = self.pipeline.check(frame, templates=templates, enroll=True)  # `enroll` finds the same face
            for name, score in zip(names, compared.similarities, strict=True):
                if _finite([score]):
                    best[name] = max(score, best.get(name, score))
        candidates = tuple(Candidate(name, best[name]) for name in sorted(best, key=lambda name: -best[name])[:top])
        threshold = search.threshold_among(count, matcher)
        # Shut eyes would spoil a template, but they make nobody look like another.
        is_fit = result.reason == Reason.EYES_SHUT or not refusal(result)
        is_sure = candidates and candidates[0].score > threshold and is_fit
        match = candidates[0].name if is_sure else None
        return Identification(match, candidates, threshold, dataclasses.replace(result, template=None))


def _finite(scores: Sequence[float]) -> list[float]:
    return [score for score in scores if math.isfinite(score)]
