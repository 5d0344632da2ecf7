"""A copy of the data set on disk: its videos, eye files and protocol lists."""

from collections.abc import Sequence
from pathlib import Path

from facepad._data.labels import LIVE
from facepad._data.samples import Sample
from facepad._frames.folders import media_in
from facepad._frames.videos import is_video
from facepad.errors import InputError
from facepad.evaluation.protocols.oulu_npu.rules import SUBSETS, Rule, Video
from facepad.tables import is_number, read_table

NAME = "oulu-npu"
SIMULATED_MARK = "SIMULATED.txt"


def folder_of(video: Video) -> str:
    return next(f"{subset.title()}_files" for subset, users in SUBSETS.items() if video.user in users)


def list_name(rule: Rule, subset: str) -> str:
    return f"Protocol_{rule.protocol}/{subset.title()}" + (f"_{rule.phone}.txt" if rule.phone else ".txt")


class Dataset:
    """Folders may be in any letter case, and doubled as unpacking leaves them."""

    def __init__(self, root: Path, use_eyes: bool) -> None:
        folders = {path.name.lower(): path for path in root.iterdir() if path.is_dir()} if root.is_dir() else {}
        found = (path for subset in SUBSETS if (top := folders.get(f"{subset}_files")) for path in media_in(top))
        self.paths = {video: path for path in found if is_video(path) and (video := Video.parse(path.name))}
        if not self.paths:
            raise InputError(
                f"{root} has no videos such as Train_files/1_1_01_1.avi; give the folder that holds Train_files, "
                "Dev_files and Test_files, unpacked."
            )
        lists = sorted(folders["protocols"].rglob("*")) if "protocols" in folders else []
        self._lists = {f"{path.parent.name}/{path.name}".lower(): path for path in lists}
        self._users: dict[str, set[int]] = {}
        self._samples: dict[Video, Sample] = {}
        self._root, self._use_eyes = root, use_eyes
        self.is_simulated = (root / SIMULATED_MARK).exists()
        self.unlisted: list[str] = []
        """The lists that were asked for and are not there."""

    def videos(self, rule: Rule, subset: str) -> list[Video]:
        """The official list when there is one. Otherwise the rule, over the users of the lists read so far."""
        if not rule.is_control:
            if path := self._lists.get(list_name(rule, subset).lower()):
                videos = read_list(path)
                self._users.setdefault(subset, set()).update(video.user for video in videos)
                return videos
            self.unlisted.append(list_name(rule, subset))
        return rule.videos(subset, self._users.get(subset))

    def sample(self, video: Video) -> Sample:
        """Without an eye file, the detector finds the face."""
        if video not in self._samples:
            self._samples[video] = self._sample(video)
        return self._samples[video]

    def _sample(self, video: Video) -> Sample:
        path = self.paths.get(video) or self._root / folder_of(video) / f"{video.name}.avi"
        eyes = path.with_suffix(".txt") if self._use_eyes and path.with_suffix(".txt").is_file() else None
        return Sample(video.name, path, video.kind, video.subject, video.columns | {"data_set": NAME}, eyes)


def read_list(path: Path) -> list[Video]:
    """From lines such as +1,1_1_01_1."""
    videos: dict[Video, int] = {}
    for row in read_table(path, ("label", "name"), is_record=_is_record):
        if not (video := Video.parse(row["name"])):
            raise row.error(f"{row['name'][:40]!r} is not a name such as 1_3_36_4")
        if row.number("label") not in ([1] if video.kind == LIVE else [-1, -2]):
            raise row.error(f"the label {row['label']!r} does not fit {video.name}: real is +1, an attack -1 or -2")
        if videos.setdefault(video, row.line) != row.line:
            raise row.error(f"{video.name} is on line {videos[video]} already")
    return list(videos)


def _is_record(cells: Sequence[str]) -> bool:
    return is_number(cells[0]) or Video.parse(cells[1]) is not None
