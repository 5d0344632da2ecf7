"""The six experiments of Toderici et al., "UHDB11 Database for 3D-2D Face Recognition" (2013)."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from facepad._data.items import Item, item_of
from facepad._data.runner import Runner
from facepad.errors import InputError
from facepad.evaluation.matching.evaluate import MatchingMethod, run_experiments
from facepad.evaluation.matching.study import Trials
from facepad.evaluation.protocols.uhdb11.manifest import Key, read_manifest
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike
from facepad.tables import Row


class Modality(StrEnum):
    """What is enrolled, then what is compared with it."""

    SCAN_PHOTO = "3d-2d"
    PHOTO_PHOTO = "2d-2d"
    PHOTO_SCAN = "2d-3d"


class Rule(NamedTuple):
    gallery: Collection[tuple[int, int]]
    """Lights and poses."""
    is_probe: Callable[[int, int], bool]
    paper: tuple[float, ...]
    """Its row of the paper's Table 5."""


_PAPER_COLUMNS = ("gallery", "probes", "vr_at_0.001", "vr_at_0.01", "eer", "auc", "rank_1")
_FRONT = [(3, 5)]
_SIX = [(1, 2), (2, 4), (3, 5), (4, 6), (5, 8), (6, 11)]
RULES = {
    1: Rule(_FRONT, lambda light, pose: True, (23, 1602, 0.695, 0.851, 0.056, 0.986, 0.856)),
    2: Rule(_SIX, lambda light, pose: True, (138, 1487, 0.759, 0.864, 0.078, 0.960, 0.981)),
    3: Rule(_FRONT, lambda light, pose: pose == 5, (23, 115, 0.783, 0.870, 0.062, 0.983, 0.861)),
    4: Rule(_FRONT, lambda light, pose: light == 3, (23, 250, 0.888, 0.980, 0.016, 0.994, 0.956)),
    5: Rule(_FRONT, lambda light, pose: pose in (2, 8, 11), (23, 382, 0.728, 0.874, 0.051, 0.988, 0.877)),
    6: Rule(_FRONT, lambda light, pose: light > 3, (23, 814, 0.663, 0.817, 0.067, 0.985, 0.838)),
}
_APPROXIMATE = {
    2: "Experiment 2 is approximate: the paper does not name its six captures, so these are (light, pose) "
    f"{', '.join(map(str, _SIX))}, and a person's best score counts.",
    5: "Experiment 5 is approximate: the paper's prose and tables disagree. This follows its Table 4, which gives at "
    "least 383 probes, where it prints 382.",
}


def split(captures: Iterable[Key], experiment: int) -> tuple[list[Key], list[Key]]:
    """The gallery, and the probes."""
    rule, keys = RULES[experiment], list(captures)
    probes = [key for key in keys if key[1:] not in rule.gallery and rule.is_probe(key.light, key.pose)]
    return [key for key in keys if key[1:] in rule.gallery], probes


def evaluate_uhdb11(
    manifest: PathLike,
    experiments: Sequence[int] = tuple(RULES),
    method: MatchingMethod | None = None,
    *,
    modality: Modality | str = Modality.SCAN_PHOTO,
    runner: Runner | None = None,
    pack: PathLike | None = None,
) -> Report:
    """Run UHDB11's experiments.

    Args:
        manifest: The file that `write_uhdb11_manifest` wrote.
        experiments: Experiment numbers, from 1 to 6.
        method: What to measure. The default is the built-in matcher with Z-score normalisation, as in the paper.
        modality: What is enrolled, then what is compared: "3d-2d", "2d-2d" or "2d-3d".
        runner: Sets the cache, the threads or the cluster.
        pack: A folder in which to write a pack for a device.

    Returns:
        The report, with the paper's figures beside it.
    """
    if not experiments or not set(experiments) <= set(RULES) or modality not in list(Modality):
        raise InputError(f"The experiments are 1 to 6, and the modalities {', '.join(Modality)}.")
    captures, kinds, chosen = read_manifest(manifest), modality.split("-"), []
    for number in sorted(set(experiments)):
        parts = split(captures, number)
        gallery, probes = (
            [_item(captures[key], kind) for key in keys] for keys, kind in zip(parts, kinds, strict=True)
        )
        paper = dict(zip(_PAPER_COLUMNS, RULES[number].paper, strict=True))
        chosen.append(Trials(str(number), gallery, probes, paper=paper))

    title, notes = f"UHDB11, {modality.upper()}", [note for key, note in _APPROXIMATE.items() if key in experiments]
    if any(row["simulated"] for row in captures.values()):
        title = f"Simulated data in UHDB11's shape, {modality.upper()}"
        notes.insert(0, "The data is simulated. These figures are not UHDB11's, and cannot be set against the paper's.")
    notes.append("The paper's figures are for 3D-2D matching on UHDB11, with Z-score normalization.")
    return run_experiments(
        title, str(manifest), chosen, notes, method or MatchingMethod(normalization="z"), runner, pack
    )


def _item(row: Row, kind: str) -> Item:
    if kind == "3d" and not row["mesh"]:
        raise row.error("the mesh is empty; fill it in, or use photos alone with --modality 2d-2d")
    return item_of(row, "mesh", "mesh_landmarks") if kind == "3d" else item_of(row, "photo", "landmarks")
