"""The folds of a protocol, before anything is scored. Evaluations and `facepad crops` share them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from facepad._data.folds import subject_splits
from facepad._data.labels import is_numbered, subject_of
from facepad._data.samples import Sample, require_both_classes, require_columns
from facepad.errors import InputError

DEFAULT_FOLDS, MAX_FOLDS = 5, 100
SINGLE_FOLD = "all"
_MAX_NAME = 60


@dataclass(frozen=True)
class Split:
    name: str
    train: list[Sample]
    dev: list[Sample]
    """When it is empty, the threshold is a finished model's own, or is cross-validated on `train`."""
    test: list[Sample]

    @property
    def subsets(self) -> dict[str, list[Sample]]:
        """Those that are not empty."""
        return {name: part for name, part in {"train": self.train, "dev": self.dev, "test": self.test}.items() if part}

    def require_disjoint(self) -> None:
        seen: dict[tuple[str, str, str], str] = {}
        for part, samples in {"training": self.train, "dev": self.dev, "test": self.test}.items():
            for sample in samples:
                within = sample.data_set if is_numbered(sample.subject) else ""
                for key in (("file", str(sample.path.absolute()), ""), ("subject", sample.subject, within)):
                    if key[1] and seen.setdefault(key, part) != part:
                        where = "" if self.name == SINGLE_FOLD else f" of {self.name}"
                        raise InputError(
                            f"The {key[0]} {key[1]!r} is in both the {seen[key]} and the {part} set{where}, which "
                            "would flatter the result; keep each person in one set, under a name of their own."
                        )

    def untrained(self) -> Self:
        """For a finished model. With no dev set, its threshold is set on the files that it need not be fitted on."""
        return replace(self, train=[], dev=self.dev or self.train)

    def with_dev_set(self, seed: int) -> Self:
        """For a network that is trained elsewhere, and so cannot be cross-validated: about a fifth of the subjects."""
        if self.dev or not self.train:
            return self
        for count in (5, 2):
            for rest, held_out in subject_splits(self.train, count, seed):
                if len({sample.is_live for sample in held_out}) == 2:
                    return replace(self, train=rest, dev=held_out)
        raise InputError(f"{self.name} has too few people to keep some of each class for its threshold; add some.")

    def fingerprinted(self) -> Self:
        """Random folds change with the data, their number and the seed. A network for other folds is then not found."""
        digest = hashlib.sha256(ascii(sorted(sample.name for sample in self.test)).encode())
        return replace(self, name=f"{self.name}-{digest.hexdigest()[:6]}")


def subject_folds(samples: Sequence[Sample], count: int, seed: int) -> list[Split]:
    require_both_classes(samples, "the data", "folds need both classes")
    if not (pairs := subject_splits(samples, count, seed)):
        raise InputError("The data cannot be split by subject: each class needs at least two people. Add some.")
    return [Split(f"fold-{number}", rest, [], held_out) for number, (rest, held_out) in enumerate(pairs, 1)]


def leaving_out(samples: Sequence[Sample], column: str, tested: Sequence[str] = ()) -> list[Split]:
    """A fold for each value of the column, or for those `tested`. It is trained on all the others."""
    [column] = require_columns(samples, [column])
    several_sets = len({sample.data_set for sample in samples}) > 1
    groups: dict[str, list[Sample]] = {}
    for sample in samples:
        if not 0 < len(name := _fold_name(sample.columns.get(column, ""))) <= _MAX_NAME:
            raise InputError(f"{sample.path} needs a {column} of 1 to {_MAX_NAME} letters or digits; give it one.")
        subject = subject_of(sample.subject, _fold_name(sample.data_set) * several_sets)
        groups.setdefault(name, []).append(
            replace(sample, subject=subject, columns={**sample.columns, "subject": subject})
        )
    if not 2 <= len(groups) <= MAX_FOLDS:
        raise InputError(
            f"To leave one out, the {column} must have 2 to {MAX_FOLDS} values, and it has {len(groups)}, such as "
            f"{next(iter(groups))!r}; give several data sets, or name another column with --leave-out."
        )
    wanted = list(dict.fromkeys(map(_fold_name, tested))) or sorted(groups)
    if unknown := [name for name in wanted if name not in groups]:
        raise InputError(f"There is no {column} {unknown[0]!r} to test on; there are {', '.join(groups)}.")
    splits = [
        Split(name, [s for other in groups if other != name for s in groups[other]], [], groups[name])
        for name in wanted
    ]
    for split in splits:
        require_both_classes(split.train, f"the data without {split.name}")
    return splits


def shared_numbers(splits: Sequence[Split]) -> list[str]:
    """A note, if some disjoint sets are so only because their data sets number people apart."""
    for split in splits:
        seen: dict[str, tuple[str, Sample]] = {}
        for subset, samples in split.subsets.items():
            for sample in samples:
                first_subset, first = seen.setdefault(sample.subject, (subset, sample))
                if sample.subject and first_subset != subset:
                    return [
                        f"The data sets {first.data_set} and {sample.data_set} both have a subject {sample.subject}. "
                        "Each is taken to number its own people; if they are the same, the result is too hopeful."
                    ]
    return []


def _fold_name(value: str) -> str:
    """It also names the fold's files."""
    return re.sub(r"[\W_]+", "-", value.casefold()).strip("-")
