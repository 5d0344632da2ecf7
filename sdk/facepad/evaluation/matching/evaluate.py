"""Runs experiments, each a gallery and its probes."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from facepad._data.items import Item, read_items
from facepad._data.runner import Runner
from facepad._graph.assemble import build
from facepad._graph.stages.recipe import StageSpec
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad.errors import InputError
from facepad.evaluation.matching.pack import MatchingPack
from facepad.evaluation.matching.report import matching_report
from facepad.evaluation.matching.scoring import Scorer
from facepad.evaluation.matching.study import Label, MatchingStudy, Normalization, Trials
from facepad.evaluation.reports.report import Report, stage_in_words
from facepad.files import PathLike, real_path

MAX_COMPARISONS = 50_000_000
_NORMALIZATIONS = {"none": "none", "z": "Z-score, over each probe's row", "mds": "multidimensional scaling"}


@dataclass(frozen=True)
class MatchingMethod:
    """What an evaluation of matching measures. The default is the built-in matcher.

    Args:
        model: A finished model or its path.
        matcher: A matcher to use in place of the built-in one. It cannot be combined with `model`.
        normalization: Score normalisation: "none", "z" or "mds".
        given_landmarks: Use a manifest's landmarks where it has them. If false, they are always detected.
    """

    model: Pipeline | PathLike | None = None
    matcher: StageSpec | None = None
    normalization: Normalization | str = Normalization.NONE
    given_landmarks: bool = True

    def pipeline(self) -> Pipeline:
        """Return the model that is measured."""
        if self.model is not None and self.matcher is not None:
            raise InputError("Give a finished model or a matcher, not both.")
        if self.model is not None:
            return as_pipeline(self.model)
        # Both built-in models have the same matcher, and liveness is not measured here.
        return build("small", matcher=self.matcher) if self.matcher else Pipeline.load(recipe="small")


def evaluate_matching(
    gallery: PathLike,
    probes: PathLike,
    method: MatchingMethod | None = None,
    *,
    runner: Runner | None = None,
    pack: PathLike | None = None,
) -> Report:
    """Measure verification and identification on photos or scans.

    Args:
        gallery: What to enrol: a manifest, or a folder with a folder for each person.
        probes: What to compare, in the same form. Probes of people who are not enrolled make an open set.
        method: What to measure. The default is the built-in matcher, with no normalisation.
        runner: Sets the cache, the threads or the cluster.
        pack: A folder in which to write a pack for a device.

    Returns:
        The report.
    """
    enrolled, given = read_items(gallery), read_items(probes)
    taken = {(real_path(item.path), item.texture) for item in enrolled}
    others = [item for item in given if (real_path(item.path), item.texture) not in taken]
    notes = [f"Probes left out, as they are in the gallery: {len(given) - len(others)}."] * (len(others) < len(given))
    experiment = Trials("all", enrolled, others)
    data = f"{probes} against {gallery}"
    return run_experiments("Face matching", data, [experiment], notes, method or MatchingMethod(), runner, pack)


def run_experiments(
    title: str,
    data: str,
    experiments: Sequence[Trials[Item]],
    notes: Sequence[str],
    method: MatchingMethod,
    runner: Runner | None,
    pack: PathLike | None,
) -> Report:
    if method.normalization not in _NORMALIZATIONS:
        raise InputError(f"The normalization must be one of {', '.join(_NORMALIZATIONS)}.")
    normalization = Normalization(method.normalization)
    for experiment in experiments:
        _require_workable(experiment, normalization)
    scorer = Scorer(method.pipeline(), runner or Runner())
    threshold, packer = scorer.model._use_matcher()["threshold"], pack and MatchingPack(pack, scorer)

    def prepared(items: Sequence[Item]) -> list[Item]:
        return [item if method.given_landmarks else dataclasses.replace(item, landmarks=None) for item in items]

    all_trials = []
    for experiment in experiments:
        gallery, probes = prepared(experiment.gallery), prepared(experiment.probes)
        enrolled = scorer.enrol(gallery)
        compared = probes + (list(enrolled) if normalization is Normalization.MDS else [])
        rows = scorer.compare(compared, list(enrolled.values()))
        if packer:
            packer.add(compared, list(enrolled.values()))
        labels = (
            [Label(item.name, item.subject, None if item in enrolled else scorer.errors[item]) for item in gallery],
            [Label(item.name, item.subject, scorer.errors.get(item)) for item in probes],
        )
        all_trials.append(Trials(experiment.name, *labels, rows[: len(probes)], rows[len(probes) :], experiment.paper))

    stage = next(stage for stage in scorer.model.manifest.stages if stage["kind"] == "matcher")
    has_landmarks = any(item.landmarks for each in experiments for item in prepared([*each.gallery, *each.probes]))
    facts = {
        "Data": data,
        "Matcher": stage_in_words(stage),
        "Model SHA-256": scorer.model.sha256,
        "Normalization": _NORMALIZATIONS[normalization],
        "Landmarks": "given, where there are any" if has_landmarks else "detected",
    }
    study = MatchingStudy(title, facts, list(notes), normalization, threshold, all_trials)
    if packer:
        packer.finish(study)
    return matching_report(study)


def _require_workable(experiment: Trials[Item], normalization: Normalization) -> None:
    where = "" if experiment.name == "all" else f" of experiment {experiment.name}"
    if not experiment.probes:
        raise InputError(f"There are no probes{where} besides the gallery's own files.")
    least = 1 if normalization is Normalization.NONE else 3
    if len({item.subject for item in experiment.gallery}) < least:
        raise InputError(f"The gallery{where} needs at least {least} people with the normalization {normalization}.")
    rows = len(experiment.probes) + len(experiment.gallery) * (normalization is Normalization.MDS)
    if len(experiment.gallery) * rows > MAX_COMPARISONS:
        raise InputError(f"An experiment has at most {MAX_COMPARISONS:,} comparisons; use fewer probes.")
