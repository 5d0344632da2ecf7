"""What a model file says about itself, and the checksum that closes it."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from facepad.codes import GUIDANCE, SETTING_LIMITS, Action, Reason, Setting, Verdict
from facepad.errors import ModelError

FORMAT_VERSION = 3
CHECKSUM_KEY, CHECKSUM_LENGTH = "facepad.sha256", 64
MAX_MODEL_BYTES = 2**30


def code_names(reasons: Iterable[str] = Reason) -> dict[str, list[str]]:
    return {"verdicts": list(Verdict), "reasons": list(reasons), "actions": list(Action), "settings": list(Setting)}


@dataclass(frozen=True)
class Manifest:
    """What a model file says about itself."""

    stages: list[dict[str, Any]]
    """Each has `kind`, `name`, `distribution`, `version`, `options` and `weights`."""
    thresholds: dict[str, Any]
    """`live`, `attack` and `method`."""
    matcher: dict[str, Any] | None = None
    """`id` (templates fit only a matcher with the same one), the `Matcher`'s numbers, and `method`."""
    training: dict[str, Any] | None = None
    """For a trained model: the counts of files, the seed, and the held-out `comparison`."""
    format_version: int = FORMAT_VERSION
    """The version of the model file's format."""
    codes: dict[str, list[str]] = field(default_factory=code_names)
    """The names of the `verdicts`, `reasons`, `actions` and `settings`, in the order of their codes."""
    guidance: dict[str, str] = field(default_factory=lambda: dict(GUIDANCE.items()))
    """Each reason's text for the user."""
    limits: dict[str, int] = field(default_factory=lambda: dict(SETTING_LIMITS.items()))
    """Each setting's highest value."""

    @property
    def template_bytes(self) -> int:
        return self.matcher["template_bytes"] if self.matcher else 0

    def to_json(self) -> str:
        """Return the manifest as `facepad.manifest` holds it."""
        return json.dumps(dataclasses.asdict(self), indent=2, default=str)

    def to_metadata(self) -> dict[str, str]:
        """Return the ONNX metadata: the manifest, and as plain text what a host with no JSON parser needs."""
        return {
            "facepad.manifest": self.to_json(),
            "facepad.format": str(self.format_version),
            "facepad.matcher": self.matcher["id"] if self.matcher else "",
            "facepad.template_bytes": str(self.template_bytes),
            "facepad.guidance": "\n".join(self.guidance[reason] for reason in self.codes["reasons"]),
            "facepad.limits": ",".join(str(self.limits[setting]) for setting in self.codes["settings"]),
        } | {f"facepad.{kind}": ",".join(names) for kind, names in self.codes.items()}

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Make a manifest from the `text` of this format or an earlier one, or raise `FacepadError`."""
        try:
            fields = json.loads(text)
            if fields["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"it has format {fields['format_version']}, and this facepad reads up to {FORMAT_VERSION}; "
                    "upgrade facepad"
                )
            added = ("guidance", "limits") if fields["format_version"] == 1 else ()
            return cls(**{part.name: fields[part.name] for part in dataclasses.fields(cls) if part.name not in added})
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError("its manifest is damaged; build it again") from error


def checksum_ok(content: bytes) -> bool:
    return content.endswith(checksum(content))


def checksum(content: bytes) -> bytes:
    """What a model file must end with: the SHA-256, in hexadecimal, of all that comes before."""
    return hashlib.sha256(memoryview(content)[:-CHECKSUM_LENGTH]).hexdigest().encode()
