"""The photos and scans of an evaluation, from a manifest or from a folder for each person."""

from dataclasses import dataclass
from pathlib import Path

from facepad._frames.folders import media_in
from facepad._frames.videos import is_video
from facepad._scans import is_scan
from facepad.errors import InputError
from facepad.files import PathLike
from facepad.tables import Row, read_table, subject_key

SUBJECT_ALIASES = dict.fromkeys(["person", "name", "identity", "id", "subject_id"], "subject")
_ALIASES = SUBJECT_ALIASES | dict.fromkeys(["file", "filename", "file_name", "photo", "image"], "path")


@dataclass(frozen=True)
class Item:
    subject: str
    name: str
    """As the report shows it."""
    path: Path
    landmarks: Path | None = None
    texture: Path | None = None


def read_items(source: PathLike) -> list[Item]:
    """A manifest has the columns `subject` and `path`, and may have `landmarks` and `texture`."""
    root = Path(source)
    if not root.is_dir():
        rows = read_table(root, ["subject", "path"], _ALIASES)
        return list(dict.fromkeys(item_of(row, "path", "landmarks") for row in rows))
    items = []
    for folder in sorted(folder for folder in root.iterdir() if folder.is_dir() and not folder.name.startswith(".")):
        # The pictures beside a scan are its textures.
        files = sorted(filter(is_scan, folder.iterdir())) or [path for path in media_in(folder) if not is_video(path)]
        items += [Item(subject_key(folder.name), path.relative_to(root).as_posix(), path.absolute()) for path in files]
    if not items:
        raise InputError(f"{root} must hold a folder for each person, with their photos or scans.")
    return items


def item_of(row: Row, path: str, landmarks: str) -> Item:
    """`path` and `landmarks` name the columns."""
    file = row.path(path).absolute()
    texture = row.path("texture").absolute() if row["texture"] and is_scan(file) else None
    name = row[path].replace("\\", "/") + (f" with {texture.name}" if texture else "")
    points = row.path(landmarks).absolute() if row[landmarks] else None
    return Item(subject_key(row.text("subject")), name, file, points, texture)
