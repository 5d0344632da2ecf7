"""CASIA-FASD (Zhang et al., ICB 2012): train_release/1/HR_2.avi."""

from collections.abc import Iterator
from pathlib import Path

from facepad.plugin import Capture, find_media

_NAME = r"(?P<subset>train|test)_release/(?P<number>\d+)/(?P<video>[1-8]|hr_[1-4])"
_KINDS = ("live", "print", "cut_print", "replay")
_QUALITIES = {"normal": ("1", "3", "5", "7"), "low": ("2", "4", "6", "8"), "high": ("hr_1", "hr_2", "hr_3", "hr_4")}
_VIDEOS = {
    video: (kind, quality) for quality, videos in _QUALITIES.items() for video, kind in zip(videos, _KINDS, strict=True)
}
_TRAINING_SUBJECTS = 20


def read(folder: Path) -> Iterator[Capture]:
    for path, name in find_media(folder, _NAME):
        (kind, quality), is_test = _VIDEOS[name["video"]], name["subset"] == "test"
        subject = int(name["number"]) + _TRAINING_SUBJECTS * is_test  # both subsets number their people from 1
        yield Capture(path, kind, str(subject), "test" if is_test else "train", {"quality": quality})
