"""Fits a model's stages on samples, and scores others with the graphs that would ship."""

import copy
import dataclasses
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be limited)
from threadpoolctl import threadpool_limits

from facepad._data.clips import Clip, read_clips
from facepad._data.folds import held_out_splits
from facepad._data.labels import LIVE
from facepad._data.runner import Runner
from facepad._data.samples import Sample, require_both_classes
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Booleans, Feature, Floats, NumpyFeature
from facepad._graph.stages.loaded import LoadedStage, Stages, describe
from facepad._graph.vision.bars import without_bars
from facepad._graph.vision.probe import compile_function, face_probe
from facepad._training.adapter import Adapter
from facepad.errors import FacepadError, PluginError

_TOLERANCE = 1e-3
_CHECKED_VECTORS = 300


class Trainer:
    """Reads each file once. A fixed feature's vectors are kept, and for a feature that learns, its crops."""

    def __init__(self, stages: Stages, runner: Runner, frames: int | None, seed: int) -> None:
        if stages.classifier is None:
            stages.own_thresholds()  # refuses features that have no score of their own
        self.stages, self._runner, self._frames, self._seed = stages, runner, frames, seed
        self._parts = {f"feature{index}": loaded for index, loaded in enumerate(stages.features)}
        self._kept: dict[Sample, Clip] = {}
        # Crops are large, so when there is a cache they are read from it again for each fold.
        self._keeps = runner.cache is None or not any(loaded.stage.learns for loaded in stages.features)

    @cached_property
    def probe(self) -> bytes:
        def compute(frame: Sampler, face: Face) -> dict[str, Tensor]:
            outputs, picture = {"box": face.box}, without_bars(frame, face)
            for part, loaded in self._parts.items():
                crop = loaded.build(loaded.stage.crop, *picture)
                outputs[part] = crop if loaded.stage.learns or _is_numpy(loaded) else describe(loaded, crop)
            return outputs

        return face_probe(self.stages.detector, compute)

    def clips(self, samples: Sequence[Sample], label: str | None = None) -> Iterator[Clip]:
        wanted = [sample for sample in dict.fromkeys(samples) if sample not in self._kept]
        fresh = read_clips(self._runner, self.probe, list(self._parts), wanted, self._frames, label) if wanted else None
        fixed = {part: _describer(n) for part, n in self._parts.items() if _is_numpy(n) and not n.stage.learns}
        for sample in samples:
            if (clip := self._kept.get(sample)) is None and fresh:
                clip = next(fresh)
                described = {part: fixed[part](rows) for part, rows in clip.outputs.items() if part in fixed}
                clip = dataclasses.replace(clip, outputs=clip.outputs | described)
                if self._keeps:
                    self._kept[sample] = clip
            assert clip
            yield clip
        list(fresh or ())  # lets the runner finish

    def fit(self, samples: Sequence[Sample]) -> "FittedStages":
        clips = [clip for clip in self.clips(samples) if len(clip.frames)]
        require_both_classes([clip.sample for clip in clips], "the training data in which a face was found")
        rows = [clip.sample for clip in clips for _ in clip.frames]
        stages = copy.deepcopy(self.stages)
        describers = {}
        for part, loaded in zip(self._parts, stages.features, strict=True):
            if loaded.stage.learns:
                fit_stage(loaded, np.concatenate([clip.outputs[part] for clip in clips]), rows, self._seed)
            describers[part] = _describer(loaded) if loaded.stage.learns else np.asarray
        fitted = FittedStages(stages, describers)
        if classifier := stages.classifier:
            vectors = np.concatenate([np.hstack(fitted.vectors(clip)) for clip in clips])
            if not np.isfinite(vectors).all():
                names = " or the ".join(map(str, stages.features))
                raise PluginError(f"The {names} gave NaN or infinity; find the cause with `facepad plugins check`.")
            if isinstance(classifier.stage, Adapter):
                classifier.stage.prepare([part.shape[1] for part in fitted.vectors(clips[0])], clips)
            # More threads only slow matrices of this size, and would make the result depend on the machine's cores.
            with threadpool_limits(1, "blas"):
                fit_stage(classifier, vectors, rows, self._seed)
            _check_graph(stages, vectors[:: max(len(vectors) // _CHECKED_VECTORS, 1)])
        return fitted

    def cross_validated(self, samples: Sequence[Sample]) -> tuple[list[Clip], str]:
        """Each clip with a face, scored by a model that was fitted without it, and what was held out.

        With too few files there are no clips.
        """
        splits, unit = held_out_splits([clip.sample for clip in self.clips(samples) if len(clip.frames)], self._seed)
        return [clip for rest, held_out in splits for clip in self.fit(rest).scored(self.clips(held_out))], unit

    def untrained(self, start: Stages) -> "FittedStages":
        """`start` has some of these features, and scores the same clips with no classifier."""
        return FittedStages(
            start, {part: np.asarray for part, loaded in self._parts.items() if loaded in start.features}
        )


class FittedStages:
    def __init__(self, stages: Stages, describers: dict[str, Callable[[Floats], Floats]]) -> None:
        self.stages, self._describers = stages, describers
        self._scores = _row_by_row(stages.score)

    def vectors(self, clip: Clip) -> list[Floats]:
        """(N, D) for each feature."""
        return [describer(clip.outputs[part]) for part, describer in self._describers.items()]

    def scored(self, clips: Iterable[Clip]) -> list[Clip]:
        """The clips, with `score` as their one output."""
        return [
            dataclasses.replace(clip, outputs={"score": self._scores(*self.vectors(clip))} if clip.outputs else {})
            for clip in clips
        ]


def fit_stage(loaded: LoadedStage[Any], rows: Floats, samples: Sequence[Sample], seed: int) -> None:
    """Each row comes from its sample. `fit` is given those further labels that it has parameters for."""
    labels = {
        "subjects": [sample.subject for sample in samples],
        "data_sets": [sample.data_set for sample in samples],
        "attack_types": [sample.kind for sample in samples],
    }
    parameters = inspect.signature(loaded.stage.fit).parameters
    wanted = {name: np.array(values) for name, values in labels.items() if name in parameters}
    with seeded_fit(loaded, seed):
        loaded.stage.fit(rows, np.array([sample.is_live for sample in samples]), **wanted)


def stand_in_samples(is_live: Booleans) -> list[Sample]:
    """For fitting a stage on made-up rows: four subjects in two data sets."""
    return [
        Sample("", Path(), LIVE if live else "print", str(row % 4), {"data_set": "ab"[row % 2]})
        for row, live in enumerate(is_live)
    ]


def _check_graph(stages: Stages, vectors: Floats) -> None:
    """Refuses a classifier whose graph does not give what it does in Python."""
    classifier = stages.classifier
    assert classifier
    scores, reference = _row_by_row(stages.score)(vectors), classifier.stage.reference(vectors)
    if not ((scores >= 0) & (scores <= 1)).all():
        raise PluginError(f"The {classifier} gave scores outside 0 to 1; end its graph with a sigmoid.")
    # In a tree or among neighbours, float32 may break a rare tie the other way.
    if reference is not None and np.mean(~(np.abs(scores - reference) <= _TOLERANCE)) > 0.01:
        raise PluginError(
            f"The graph of the {classifier} differs from its Python reference by up to "
            f"{np.abs(scores - reference).max():.3g}; standardise its inputs, or choose another classifier."
        )


def _is_numpy(loaded: LoadedStage[Feature]) -> bool:
    return isinstance(loaded.stage, NumpyFeature)


def _describer(loaded: LoadedStage[Feature]) -> Callable[[Floats], Floats]:
    """Crops (N, ...) -> vectors (N, D)."""
    if not _is_numpy(loaded):
        return _row_by_row(partial(describe, loaded))

    def in_numpy(crops: Floats) -> Floats:
        with _blaming(loaded, "describe a crop"):
            return np.stack([np.ravel(np.asarray(loaded.stage.reference(crop), np.float32)) for crop in crops])

    return in_numpy


def _row_by_row(function: Callable[..., Tensor]) -> Callable[..., Floats]:
    """The graph is made for the first row that comes, as only then is its shape known."""
    compiled: list[Callable[..., Floats]] = []

    def run(*tables: Floats) -> Floats:
        if not compiled:
            compiled.append(compile_function(function, *(table[0] for table in tables)))
        return np.stack(list(map(compiled[0], *tables)))

    return run


@contextmanager
def _blaming(loaded: LoadedStage[Any], action: str) -> Iterator[None]:
    try:
        yield
    except (FacepadError, MemoryError):
        raise
    except Exception as error:
        raise PluginError(f"The {loaded} failed to {action}: {type(error).__name__}: {error}") from error


@contextmanager
def seeded_fit(loaded: LoadedStage[Any], seed: int) -> Iterator[None]:
    """An estimator with no `random_state` draws from NumPy's global generator, so that is seeded meanwhile."""
    state = np.random.get_state()
    np.random.seed(seed % 2**32)
    try:
        with _blaming(loaded, "fit"):
            yield
    finally:
        np.random.set_state(state)
