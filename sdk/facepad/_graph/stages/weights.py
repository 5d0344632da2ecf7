import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from facepad._runtime.weight_files import OFFLINE_FOLDER, weights_path
from facepad.errors import WeightsError
from facepad.files import write_atomically


@dataclass(frozen=True)
class Weights:
    """A pretrained file, pinned by its `sha256`, and downloaded into the user's cache on first use.

    Its `file_name`, `origin` and `licence` go into the manifest and into an export's notices.
    """

    file_name: str
    sha256: str
    origin: str
    licence: str
    source: Callable[[], bytes] | Path
    """What downloads the file, or its place inside the plugin's own package."""
    alternative: str = ""
    """A sentence for the user who cannot download it, on what works without it."""
    original: "Weights | None" = None
    """The file of which this is a compressed copy. Templates that were made with either then fit both."""
    identifies: bool = True
    """False if templates fit whatever this file holds, so that it is no part of the matcher's identity."""

    def path(self) -> Path:
        """Return where the file is, or will be once it has been fetched."""
        return self.source if isinstance(self.source, Path) else weights_path(self.file_name, self.sha256)

    def read(self) -> bytes:
        """Read the file, and fetch it first if need be.

        Returns:
            Its bytes, which always have the pinned SHA-256.

        Raises:
            FacepadError: It cannot be downloaded, or has another hash.
        """
        path = self.path()
        if isinstance(self.source, Path) or path.exists():
            return self._checked(path.read_bytes(), f"delete {path} and fetch it again with `facepad weights fetch`")
        try:
            downloaded = self.source()
        except OSError as error:
            raise WeightsError(
                f"Cannot download {self.file_name} from {self.origin} ({error}); check the network, or run "
                f"`facepad weights fetch --dir DIR` on a connected machine and set {OFFLINE_FOLDER} to a copy of DIR. "
                f"{self.alternative}".rstrip()
            ) from error
        write_atomically(path, self._checked(downloaded, "the download was damaged or altered, so try again"))
        return downloaded

    def is_available(self) -> bool:
        """Return whether the file is here or can be downloaded. After one failure, only `read` tries again."""
        path = self.path()
        failure = path.with_name(f"{path.name}.unavailable")
        if not (path.exists() or failure.exists()):
            try:
                self.read()
            except WeightsError as error:
                write_atomically(failure, f"{error}\n")
        return path.exists()

    def _checked(self, content: bytes, way_out: str) -> bytes:
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise WeightsError(f"The weights file {self.file_name} has the wrong SHA-256: {way_out}.")
        return content
