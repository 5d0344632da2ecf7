"""The text of a ticket, and the head of the evidence that answers it. docs/model-file.md describes both."""

import re

import numpy as np

from facepad._runtime.inputs import Numbers
from facepad._runtime.manifest import Manifest
from facepad.codes import SETTING_SLOTS, Setting
from facepad.errors import InputError

EVIDENCE_HEAD = b"FPEV\x01"
_NUMBER = r"[0-9]{1,16}(?:\.[0-9]{1,6})?"
_TICKET = re.compile(rf"fp1:[A-Za-z0-9_-]{{16,64}}:((?:{_NUMBER},){{0,{SETTING_SLOTS - 1}}}{_NUMBER})")
_LONGEST_TICKET = 255


def ticket_settings(ticket: str, manifest: Manifest) -> Numbers:
    """The `settings` input that a ticket asks for."""
    found = _TICKET.fullmatch(ticket) if isinstance(ticket, str) and len(ticket) <= _LONGEST_TICKET else None
    if not found:
        raise InputError("The ticket is damaged, or from a newer facepad; pass it on just as the server issued it.")
    if Setting.EVIDENCE not in manifest.codes["settings"]:
        raise InputError("This model file is too old to answer a ticket; build or export it again.")
    values = [float(value) for value in found[1].split(",")]
    return np.pad(values, (0, SETTING_SLOTS - len(values)))


def evidence_head(ticket: str) -> bytes:
    return EVIDENCE_HEAD + bytes([len(ticket)]) + ticket.encode()
