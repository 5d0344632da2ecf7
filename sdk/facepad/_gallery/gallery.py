"""Enrolling, verifying and identifying people."""

import dataclasses
import itertools
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from facepad._frames.videos import is_video
from facepad._gallery import search
from facepad._gallery.enrolment import UNFIT, Source, capture, matcher_of, require_one_person
from facepad._gallery.store import MAX_TEMPLATES_A_PERSON, Person, clean_name, transaction
from facepad._runtime.inputs import template_rows
from facepad._runtime.pipeline import Pipeline, as_frame
from facepad._runtime.results import Result
from facepad.codes import Verdict
from facepad.errors import InputError
from facepad.files import PathLike

MAX_CANDIDATES = 1000
_TEMPLATES_AT_ONCE = 5000


@dataclass(frozen=True)
class Verification:
    accepted: bool
    """The face is both live and the person's. Otherwise `result.reason` says why not."""
    similarity: float | None
    """With the person's nearest template; None when there was no face."""
    threshold: float
    result: Result

    def __bool__(self) -> bool:
        return self.accepted


class Candidate(NamedTuple):
    name: str
    score: float


@dataclass(frozen=True)
class Identification:
    match: str | None
    """The best candidate, if above the threshold in a picture fit to enrol. Only `result` says if it is live."""
    candidates: tuple[Candidate, ...]
    """The most similar first."""
    threshold: float
    """It rises with the gallery's size."""
    result: Result

    def __bool__(self) -> bool:
        return self.match is not None


class Gallery:
    """People and their templates, in one file, which the first enrolment makes. Threads and processes may share it."""

    def __init__(self, path: PathLike, pipeline: Pipeline | None = None) -> None:
        """`pipeline` is the model that makes and compares templates; by default the built-in one."""
        self.path, self._given = Path(path), pipeline

    @cached_property
    def pipeline(self) -> Pipeline:
        return self._given or Pipeline.load()

    @property
    def _matcher(self) -> dict[str, Any]:
        return matcher_of(self.pipeline)

    def enroll(
        self,
        name: str,
        *sources: Source,
        landmarks: Sequence[PathLike] = (),
        texture: PathLike | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> None:
        """Add a template for each photo, frame or scan, or if any is unfit, for none.

        `landmarks` has a file for each source, or is empty. `texture` is the picture for a scan that does not name
        its own. `replace` erases the person's earlier templates. `force` skips the checks of quality, and the check
        that all show one person.
        """
        name = clean_name(name)
        if not 0 < len(sources) <= MAX_TEMPLATES_A_PERSON:
            raise InputError(f"An enrolment takes 1 to {MAX_TEMPLATES_A_PERSON} photos or scans, not {len(sources)}.")
        if landmarks and len(landmarks) != len(sources):
            raise InputError(f"Give a landmarks file for each of the {len(sources)} photos or scans, or for none.")
        matcher = self._matcher
        captures = [
            capture(self.pipeline, source, points, texture, ignore_quality=force)
            for source, points in itertools.zip_longest(sources, landmarks)
        ]
        if not force:
            enrolled = []
            if self.path.exists() and not replace:
                with transaction(self.path) as store:
                    enrolled = [store.template(number, matcher["id"])[1] for number in store.ids_of(name)]
            require_one_person(self.pipeline, captures, name, enrolled)
        self.add(name, [made.template for made in captures], replace=replace)

    def add(self, name: str, templates: Sequence[bytes], *, replace: bool = False) -> None:
        """Store templates that this model has made, such as a session's `result.template`."""
        name, matcher = clean_name(name), self._matcher
        template_rows(templates, matcher["template_bytes"])
        with transaction(self.path, write=True, create=True) as store:
            if replace:
                store.erase(name)
            for number in store.ids_of(name):
                store.template(number, matcher["id"])  # refuses another matcher's
            store.add(name, templates, matcher["id"], matcher["shortlist_bytes"])

    def remove(self, *names: str) -> None:
        """Erase people, overwriting their bytes. If a name is unknown, nobody is erased."""
        with transaction(self.path, write=True) as store:
            for name in names:
                store.require(clean_name(name))
            store.erase(*map(clean_name, names))

    def people(self) -> list[Person]:
        with transaction(self.path) as store:
            return store.people()

    def templates(self, name: str) -> list[bytes]:
        """For `Pipeline.session(template=...)`."""
        matcher = self._matcher["id"]
        with transaction(self.path) as store:
            return [store.template(number, matcher)[1] for number in store.require(clean_name(name))]

    def all_templates(self) -> Iterator[tuple[str, bytes]]:
        """Every template, with its owner's name."""
        matcher = self._matcher
        with transaction(self.path) as store:
            for number, _ in store.summaries(matcher["id"], matcher["shortlist_bytes"]):
                yield store.template(number, matcher["id"])

    def verify(self, name: str, source: Source) -> Verification:
        """Accept a picture or a video only if one face in it is both live and the person's."""
        templates = self.templates(name)
        if isinstance(source, str | os.PathLike) and is_video(source):
            result = self.pipeline.check_video(source, self.pipeline.session(template=templates))
        else:
            result = self.pipeline.check(source, templates=templates)
        similarity = max(_finite(result.similarities), default=None)
        return Verification(result.verdict is Verdict.LIVE, similarity, self._matcher["threshold"], result)

    def identify(self, source: Source, top: int = 5) -> Identification:
        """The `top` people whom the largest face in a picture is most like."""
        if not 0 < top <= MAX_CANDIDATES:
            raise InputError(f"The number of candidates must be 1 to {MAX_CANDIDATES}, not {top}.")
        matcher, frame = self._matcher, as_frame(source)
        size = matcher["shortlist_bytes"]
        result = self.pipeline.check(frame, enroll=size > 0)
        has_mesh = result.face is not None and result.face.confidence >= 0.5
        with transaction(self.path) as store:
            summaries = store.summaries(matcher["id"], size)
            if result.template:
                ids, count = search.shortlist(summaries, result.template[:size], max(search.SHORTLIST, 4 * top))
            else:
                count = len(ids := [number for number, _ in summaries])
            rows = [store.template(number, matcher["id"]) for number in ids if has_mesh]

        best: dict[str, float] = {}
        for start in range(0, len(rows), _TEMPLATES_AT_ONCE):
            names, templates = zip(*rows[start : start + _TEMPLATES_AT_ONCE], strict=True)
            for name, score in zip(names, self.pipeline.check(frame, templates=templates).similarities, strict=True):
                if _finite([score]):
                    best[name] = max(score, best.get(name, score))
        candidates = tuple(Candidate(name, best[name]) for name in sorted(best, key=lambda name: -best[name])[:top])
        threshold = search.threshold_among(count, matcher)
        is_sure = candidates and candidates[0].score > threshold and result.reason not in UNFIT
        match = candidates[0].name if is_sure else None
        return Identification(match, candidates, threshold, dataclasses.replace(result, template=None))


def _finite(scores: Sequence[float]) -> list[float]:
    return [score for score in scores if math.isfinite(score)]
