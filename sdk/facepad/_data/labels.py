"""The words with which users name classes, subsets and people."""

import re
from collections.abc import Sequence

from facepad.tables import Row, keyword, subject_key

LIVE, ATTACK = "live", "attack"
KINDS = (
    dict.fromkeys(["live", "real", "bona_fide", "bonafide", "genuine"], LIVE)
    | dict.fromkeys(["attack", "attacks", "spoof", "spoofs", "fake"], ATTACK)
    | dict.fromkeys(["print", "prints", "printed"], "print")
    | dict.fromkeys(["replay", "replays", "screen", "screens"], "replay")
    | dict.fromkeys(["mask", "masks"], "mask")
)
SUBSETS = (
    dict.fromkeys(["train", "training"], "train")
    | dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev")
    | dict.fromkeys(["test", "testing", "eval", "evaluation"], "test")
)
COLUMN_ALIASES = (
    dict.fromkeys(["file", "filename", "file_name", "filepath", "file_path", "image", "video"], "path")
    | dict.fromkeys(["class", "ground_truth"], "label")
    | dict.fromkeys(["subject_id", "person", "user", "client", "identity"], "subject")
    | dict.fromkeys(["attack", "attacktype", "pai", "spoof_type"], "attack_type")
    | {"dataset": "data_set"}
)
_NUMBERED = re.compile(r"(subject|subj|sub|person|user|client|id|s|p)?[ _-]?\d+")


def kind_in_row(row: Row) -> str:
    """From the columns `label` and `attack_type`."""
    kind, attack_type = KINDS.get(keyword(row.text("label"))), keyword(row["attack_type"])
    if kind is None:  # data sets disagree on whether 1 is live, so numbers are not guessed
        raise row.error(f"the label {row['label'][:40]!r} is not known; write live or attack")
    attack_type = KINDS.get(attack_type, attack_type)
    if {kind, attack_type} > {LIVE} and attack_type in KINDS.values():
        raise row.error(f"the label {row['label']!r} and the attack type {row['attack_type']!r} disagree")
    return kind if kind == LIVE or attack_type in ("", ATTACK) else attack_type


def kind_in_folders(folders: Sequence[str]) -> str | None:
    """None unless the folders' names say one thing."""
    kinds = {KINDS[word] for word in map(keyword, folders) if word in KINDS}
    kinds = kinds - {ATTACK} if len(kinds) > 1 and LIVE not in kinds else kinds
    return kinds.pop() if len(kinds) == 1 else None


def label_cells(kind: str) -> list[str]:
    """The `label` and `attack_type` that `kind_in_row` reads."""
    return [LIVE, ""] if kind == LIVE else [ATTACK, kind]


def is_numbered(subject: str) -> bool:
    """Every data set numbers its people from 1, so a number means one person only within its own."""
    return bool(_NUMBERED.fullmatch(subject))


def data_set_key(name: str) -> str:
    """Empty for a name such as "train", which is a part of a data set."""
    return "" if keyword(name) in SUBSETS else name.casefold()


def subject_of(written: str, data_set: str) -> str:
    """One name for one person among several data sets. `data_set` is empty unless it was stated."""
    subject = subject_key(written)
    return f"{data_set}/{subject}" if data_set and is_numbered(subject) else subject
