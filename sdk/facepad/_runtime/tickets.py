"""The text of a ticket, and the head of the evidence that answers it. docs/model-file.md describes both."""

import re
import secrets

import numpy as np

from facepad._runtime.inputs import Numbers
from facepad._runtime.manifest import Manifest
from facepad.codes import SETTING_SLOTS, Setting
from facepad.errors import InputError

EVIDENCE_HEAD = b"FPEV\x01"
MAX_EVIDENCE_BYTES = 2_000_000
MAX_RECORDED_BYTES = MAX_EVIDENCE_BYTES - 1000
"""What is left for the frames, after the head."""
MAX_FRAMES, MAX_FRAME_PIXELS, MAX_FRAME_SIDE = 500, 480 * 368, 1024
SHORTEST_GAP_MS = 45
RECORDS, REPLAYS = 1, 2
"""The setting `evidence`, on the device and on the server."""
_NUMBER = r"[0-9]{1,16}(?:\.[0-9]{1,6})?"
_TICKET = re.compile(rf"fp1:[A-Za-z0-9_-]{{16,64}}:((?:{_NUMBER},){{0,{SETTING_SLOTS - 1}}}{_NUMBER})")
_LONGEST_TICKET = 255


def new_ticket(settings: Numbers) -> str:
    """A ticket that asks for a session with these `settings`, and for its evidence."""
    asked = settings.copy()
    asked[Setting.EVIDENCE.code] = RECORDS
    values = (np.format_float_positional(value, 6, trim="-") for value in np.trim_zeros(abs(asked), "b"))
    return f"fp1:{secrets.token_urlsafe(18)}:{','.join(values)}"


def ticket_settings(ticket: str, manifest: Manifest) -> Numbers:
    """The `settings` input that a ticket asks for."""
    found = _TICKET.fullmatch(ticket) if isinstance(ticket, str) and len(ticket) <= _LONGEST_TICKET else None
    if not found:
        raise InputError("The ticket is damaged, or from a newer facepad; pass it on just as the server issued it.")
    require_evidence(manifest)
    values = [float(value) for value in found[1].split(",")]
    return np.pad(values, (0, SETTING_SLOTS - len(values)))


def require_evidence(manifest: Manifest) -> None:
    if Setting.EVIDENCE not in manifest.codes["settings"]:
        raise InputError("This model file is too old to answer a ticket; build or export it again.")


def evidence_head(ticket: str) -> bytes:
    return EVIDENCE_HEAD + bytes([len(ticket)]) + ticket.encode()
