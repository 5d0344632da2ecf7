"""Writes what a network would be given on a device, for training it elsewhere."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from facepad._data.clips import Clip, read_clips
from facepad._data.labels import label_cells
from facepad._data.runner import Runner
from facepad._data.samples import Data, Sample, read_samples, sources_of
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor
from facepad._graph.stages.crops import box_crop
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Feature, Floats
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.stages.recipe import Choice, StageSpec
from facepad._graph.stages.registry import Registry
from facepad._graph.vision.bars import without_bars
from facepad._graph.vision.probe import face_probe
from facepad._training.train import count_files
from facepad.errors import InputError
from facepad.evaluation.pad.oulu_npu import protocol_splits
from facepad.evaluation.pad.splits import DEFAULT_FOLDS, SINGLE_FOLD, Split, leaving_out, subject_folds
from facepad.files import PathLike, write_atomically
from facepad.tables import write_table

DEFAULT_SCALE, DEFAULT_SIZE, MAX_SIZE = 1.5, 128, 2048
_HEADER = ["path", "label", "attack_type", "subject", "data_set", "fold", "subset", "capture", "frame"]


def write_crops(
    data: Data,
    folder: PathLike,
    *,
    crop_scale: float | None = None,
    size: int | tuple[int, int] | None = None,
    feature: StageSpec | None = None,
    detector: StageSpec | None = None,
    folds: int | None = None,
    leave_out: str | None = None,
    oulu_protocols: Sequence[int] = (),
    eyes: bool = False,
    frames: int | None = 10,
    seed: int = 0,
    png: bool = False,
    registry: Registry | None = None,
    runner: Runner | None = None,
) -> dict[str, int]:
    """Write the crops that a model would give its network, and a manifest.csv with each one's labels and folds.

    Args:
        data: Class folders, a manifest, a data set as NAME:FOLDER, or a list of those.
        folder: Where to write them.
        crop_scale: As for the feature `onnx-cnn`: the crop's side, as a multiple of the face's box. The default is 1.5.
        size: As for `onnx-cnn`: the side in pixels, or the width and height. The default is 128.
        feature: Write this feature's crops instead.
        detector: Replaces the default detector.
        folds: The folds of `evaluate_pad`. The default is 5. With 1, each capture keeps its own subset, or is "train".
        leave_out: Use the folds of `evaluate_cross`, which leave out this column, such as "data_set".
        oulu_protocols: Use the folds of these OULU-NPU protocols. `data` is then the data set's folder.
        eyes: With those, locate faces with the data set's eye files.
        frames: How many frames to take from each video, or None for all.
        seed: Seeds the folds.
        png: Write pictures, which are rounded to 8 bits, and not exact float32 arrays.
        registry: Where stages are looked up. The default has the installed plugins.
        runner: Sets the threads or the cluster.

    Returns:
        How many `folds`, `frames`, `live_files` and `attack_files` were written, and how many files had `no_face` or
        were `unreadable`.

    Raises:
        InputError: The data cannot be read or split, or the folder has another manifest.csv.
    """
    runner, manifest = runner or Runner(), Path(folder) / "manifest.csv"
    if manifest.exists() and not manifest.read_bytes().startswith(",".join(_HEADER).encode()):
        raise InputError(f"{manifest} is not a list of crops, and would be lost; give another folder.")
    if (folds is not None) + bool(leave_out) + bool(oulu_protocols) > 1 or (eyes and not oulu_protocols):
        raise InputError("Give only one of --folds, --cross and --oulu-protocol. Only the last takes --faces eyes.")
    if oulu_protocols:
        root, *others = sources_of(data)
        if others or isinstance(root, Sample):
            raise InputError("With an OULU-NPU protocol, give only that data set's folder.")
        splits = protocol_splits(root, oulu_protocols, eyes, runner)
    else:
        splits = _splits(read_samples(data, runner.notify), folds, leave_out, seed)
    for split in splits:
        split.require_disjoint()
    probe = _probe(crop_scale, size, feature, detector, registry or Registry())
    samples = list(dict.fromkeys(s for split in splits for part in split.subsets.values() for s in part))
    files: dict[Sample, dict[int, str]] = {}

    def stored(clips: Iterable[Clip]) -> Iterator[Clip]:
        for clip in clips:
            names = (_store(manifest.parent, crop, png) for crop in clip.outputs.get("crop", ()))
            files[clip.sample] = dict(zip(clip.frames.tolist(), names, strict=True))
            yield clip

    counts = count_files(stored(read_clips(runner, probe, ["crop"], samples, frames, "Cropping")), runner)
    rows = (
        [file, *label_cells(sample.kind), sample.subject, sample.data_set, split.name, subset, sample.name, frame]
        for split in splits
        for subset, part in split.subsets.items()
        for sample in part
        for frame, file in files[sample].items()
    )
    write_table(manifest, _HEADER, rows)
    del counts["simulated_files"]
    return {"folds": len(splits)} | counts


def _splits(samples: list[Sample], folds: int | None, leave_out: str | None, seed: int) -> list[Split]:
    if leave_out:
        return [split.with_dev_set(seed) for split in leaving_out(samples, leave_out)]
    if folds == 1:
        parts = ([s for s in samples if (s.subset or "train") == subset] for subset in ("train", "dev", "test"))
        return [Split(SINGLE_FOLD, *parts)]
    splits = subject_folds(samples, DEFAULT_FOLDS if folds is None else folds, seed)
    return [split.fingerprinted().with_dev_set(seed) for split in splits]


def _probe(
    scale: float | None,
    size: int | tuple[int, int] | None,
    feature: StageSpec | None,
    detector: StageSpec | None,
    registry: Registry,
) -> bytes:
    if feature and (scale, size) != (None, None):
        raise InputError("A feature has a crop of its own; give it, or a scale and a size.")
    scale, size = DEFAULT_SCALE if scale is None else scale, DEFAULT_SIZE if size is None else size
    if not (0 < scale < np.inf and 1 <= np.min(size) <= np.max(size) <= MAX_SIZE):
        raise InputError(f"A crop needs a scale above 0, and sides of 1 to {MAX_SIZE} pixels.")

    def crop(frame: Sampler, face: Face) -> dict[str, Tensor]:
        picture = without_bars(frame, face)
        if not feature:
            return {"crop": box_crop(*picture, scale, size)}
        loaded: LoadedStage[Feature] = LoadedStage.create("feature", Choice.parse(feature), registry)
        return {"crop": loaded.build(loaded.stage.crop, *picture)}

    return face_probe(LoadedStage.create("detector", registry.recipe().changed(detector).detector, registry), crop)


def _store(folder: Path, crop: Floats, png: bool) -> str:
    """Files are named by their content, so that no manifest ever points at another run's crop."""
    crop, content = crop[0] if crop.shape[:1] == (1,) else crop, io.BytesIO()
    if not png:
        np.save(content, crop)
    elif crop.ndim == 3 and len(crop) == 3:
        Image.fromarray(crop.round().clip(0, 255).astype(np.uint8).transpose(1, 2, 0)).save(content, "PNG")
    else:
        raise InputError(f"This feature's crop has the shape {crop.shape}, which is not one picture; leave out --png.")
    digest = hashlib.sha256(content.getvalue()).hexdigest()
    name = f"{digest[:2]}/{digest[2:24]}.{'png' if png else 'npy'}"
    if not (folder / name).exists():
        write_atomically(folder / name, content.getvalue())
    return name
