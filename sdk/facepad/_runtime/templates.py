"""Templates as every host stores them: `FPTP`, a version, the matcher's identity, and the model's `template` output."""

from typing import Any

from facepad._runtime.manifest import Manifest
from facepad.errors import InputError

_MAGIC, _VERSION, _HEAD_BYTES = b"FPTP", 1, 6
_NEVER_STORED_RAW = ("mobilefacenet", "onnx-embedding")
"""Bare bytes of the right length may be a template that an earlier release gave, but not for these matchers."""


def matcher_of(manifest: Manifest) -> dict[str, Any]:
    if not manifest.matcher:
        raise InputError("This model has no matcher; build one with `facepad build --matcher NAME`.")
    return manifest.matcher


def matcher_name(identity: str) -> str:
    return identity.rpartition("-")[0]


def wrap(raw: bytes, manifest: Manifest) -> bytes:
    """Return the stored form of `raw`, the `template` output of a model with this `manifest`."""
    identity = matcher_of(manifest)["id"].encode()
    return _MAGIC + bytes([_VERSION, len(identity)]) + identity + raw


def unwrap(stored: bytes, manifest: Manifest) -> bytes:
    """Return a `stored` template as a row of the `templates` input, or refuse it if it does not fit the `manifest`."""
    identity = matcher_of(manifest)["id"]
    if not isinstance(stored, bytes | bytearray | memoryview):
        raise InputError(f"A template is bytes, not {type(stored).__name__}; give a list of `result.template`s.")
    stored = bytes(stored)
    is_raw = len(stored) == manifest.template_bytes and not stored.startswith(_MAGIC)
    if is_raw and matcher_name(identity) not in _NEVER_STORED_RAW:
        return stored
    if len(stored) < _HEAD_BYTES or not stored.startswith(_MAGIC):
        raise InputError(
            "A template was not made by this model's matcher, or is damaged; enrol the person again with this model, "
            'or load the one that made it, such as Pipeline.load(matcher="relight3d").'
        )
    if stored[4] != _VERSION:
        raise InputError(f"A template has format {stored[4]}, and this facepad reads {_VERSION}; upgrade facepad.")
    end = _HEAD_BYTES + stored[5]
    made_by, raw = stored[_HEAD_BYTES:end].decode(errors="replace"), stored[end:]
    if raw and made_by != identity:
        raise InputError(
            f"A template was made by the matcher {made_by!r}, and this model has {identity!r}; enrol the person again "
            f"with this model, or load the one that made it, such as Pipeline.load(matcher={matcher_name(made_by)!r})."
        )
    if len(raw) != manifest.template_bytes:
        raise InputError("A template is damaged or cut short; enrol the person again.")
    return raw
