"""The names of the videos, and the rule that gives the official lists."""

import dataclasses
import itertools
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Self

from facepad._data.labels import LIVE
from facepad.errors import InputError

PROTOCOLS = (1, 2, 3, 4)
PHONES, SESSIONS, FILES = range(1, 7), range(1, 4), range(1, 6)
SUBSETS = {"train": range(1, 21), "dev": range(21, 36), "test": range(36, 56)}
"""The user numbers in each subset."""

_NAME = re.compile(r"(?:.*[/\\])?([1-6])_([1-3])_(0[1-9]|[1-4][0-9]|5[0-5])_([1-5])(?:\.[A-Za-z][A-Za-z0-9]*)?")
_INSTRUMENTS = {1: "none", 2: "printer 1", 3: "printer 2", 4: "display 1", 5: "display 2"}
_FIRST_INSTRUMENTS, _SECOND_INSTRUMENTS = (1, 2, 4), (1, 3, 5)


class Video(NamedTuple):
    phone: int
    session: int
    user: int
    file: int

    @classmethod
    def parse(cls, name: str) -> Self | None:
        """From a name such as 1_3_36_4, with or without a folder and a suffix."""
        found = _NAME.fullmatch(name)
        return cls(*map(int, found.groups())) if found else None

    @property
    def name(self) -> str:
        return f"{self.phone}_{self.session}_{self.user:02}_{self.file}"

    @property
    def kind(self) -> str:
        return LIVE if self.file == 1 else "print" if self.file <= 3 else "replay"

    @property
    def subject(self) -> str:
        return str(self.user)

    @property
    def columns(self) -> dict[str, str]:
        return {
            "phone": str(self.phone),
            "session": str(self.session),
            "subject": self.subject,
            "instrument": _INSTRUMENTS[self.file],
        }


@dataclass(frozen=True)
class Conditions:
    phones: Collection[int] = PHONES
    sessions: Collection[int] = SESSIONS
    files: Collection[int] = FILES


@dataclass(frozen=True)
class Rule:
    """One fold."""

    protocol: int
    seen: Conditions
    """The conditions of the training and dev sets."""
    unseen: Conditions
    phone: int | None = None
    is_control: bool = False

    @property
    def name(self) -> str:
        return f"protocol-{self.protocol}" + "-control" * self.is_control + (f"-{self.phone}" if self.phone else "")

    def videos(self, subset: str, users: Collection[int] | None = None) -> list[Video]:
        allowed = self.unseen if subset == "test" else self.seen
        parts = allowed.phones, allowed.sessions, users or SUBSETS[subset], allowed.files
        return [Video(*numbers) for numbers in itertools.product(*map(sorted, parts))]


def folds_of(protocol: int) -> list[Rule]:
    if protocol not in PROTOCOLS:
        raise InputError(f"OULU-NPU has the protocols 1, 2, 3 and 4, not {protocol!r}.")
    sessions = ((1, 2), (3,)) if protocol in (1, 4) else (SESSIONS, SESSIONS)
    files = (_FIRST_INSTRUMENTS, _SECOND_INSTRUMENTS) if protocol in (2, 4) else (FILES, FILES)
    held_out = {phone: (set(PHONES) - {phone}, {phone}) for phone in PHONES} if protocol > 2 else {None: (PHONES,) * 2}
    return [
        Rule(protocol, Conditions(seen, sessions[0], files[0]), Conditions(unseen, sessions[1], files[1]), phone)
        for phone, (seen, unseen) in held_out.items()
    ]


def controls_of(protocol: int) -> list[Rule]:
    """The paper's runs that train on the test conditions. It has none for protocol 4."""
    return [dataclasses.replace(rule, seen=rule.unseen, is_control=True) for rule in folds_of(protocol) if protocol < 4]
