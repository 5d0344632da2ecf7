"""A small simulated set in the data set's exact layout, for trying the protocols without a licence."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from facepad._data.labels import LIVE
from facepad._data.threads import in_threads
from facepad._frames.frame import Bytes, Frame
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._runtime.pipeline import Pipeline
from facepad.errors import InputError
from facepad.evaluation.protocols.oulu_npu.files import SIMULATED_MARK, folder_of, list_name
from facepad.evaluation.protocols.oulu_npu.rules import FILES, PHONES, PROTOCOLS, SESSIONS, SUBSETS, Video, folds_of
from facepad.files import PathLike, replacing, write_atomically
from facepad.simulation import simulate_camera
from facepad.simulation.attack import close_up

MAX_USERS = min(map(len, SUBSETS.values()))
_SIZE = (180, 320)
_LIGHTS = {1: (1.0, 1.0, 1.05), 2: (1.0, 0.92, 0.78), 3: (1.15, 1.15, 1.2)}


def simulate_oulu_npu(
    folder: PathLike, *, users: int = 2, frames: int = 3, portraits: Sequence[PathLike] = (), seed: int = 0
) -> int:
    """Write a small simulated set in OULU-NPU's layout, with eye files and protocol lists.

    Args:
        folder: A new folder, or that of an earlier simulated set.
        users: How many users each of Train, Dev and Test has, from 1 to 15. Each has 90 videos.
        frames: How many frames each video has, from 1 to 151.
        portraits: Photos from which the users are made in turn. The default is a public-domain portrait.
        seed: Seeds every random choice.

    Returns:
        The number of videos.
    """
    root = Path(folder)
    if not (1 <= users <= MAX_USERS and 1 <= frames <= 151):
        raise InputError(f"A simulated set has 1 to {MAX_USERS} users a subset, and 1 to 151 frames a video.")
    if root.exists() and not (root / SIMULATED_MARK).exists() and any(p.name[0] != "." for p in root.iterdir()):
        raise InputError(f"{root} is not empty, and may hold real videos; give a new folder.")
    pipeline = Pipeline.load(recipe="small")
    faces = [_face(pipeline, read_rgb(path)[0], path) for path in portraits] or [
        _face(pipeline, portrait(), "the portrait")
    ]
    write_atomically(root / SIMULATED_MARK, "facepad simulated these videos. They are not OULU-NPU.\n")
    chosen = {subset: numbers[:users] for subset, numbers in SUBSETS.items()}
    face_of = dict(zip(itertools.chain(*chosen.values()), itertools.cycle(faces), strict=False))
    videos = [Video(*numbers) for numbers in itertools.product(PHONES, SESSIONS, face_of, FILES)]
    list(in_threads(lambda video: _write_take(root, video, *face_of[video.user], frames, seed), videos))
    for rule, subset in itertools.product((rule for protocol in PROTOCOLS for rule in folds_of(protocol)), SUBSETS):
        labels = {LIVE: "+1", "print": "-1", "replay": "-2" if subset == "test" else "-1"}
        lines = (f"{labels[video.kind]},{video.name}\n" for video in rule.videos(subset, chosen[subset]))
        write_atomically(root / "Protocols" / list_name(rule, subset), "".join(lines))
    return len(videos)


def write_mjpeg(path: Path, pictures: Iterable[Bytes]) -> None:
    """RGB pictures as an AVI file in which every frame is a key frame, as the data set's are."""
    import av

    with replacing(path) as draft, av.open(str(draft), "w", "avi") as container:
        stream = container.add_stream("mjpeg", 30, {"qmin": "3", "qmax": "3", "threads": "1"})
        assert isinstance(stream, av.VideoStream)
        for number, rgb in enumerate(pictures):
            if number == 0:
                codec = stream.codec_context
                codec.height, codec.width, codec.pix_fmt = *rgb.shape[:2], "yuvj420p"
            container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        container.mux(stream.encode())


def _face(pipeline: Pipeline, rgb: Bytes, name: PathLike) -> tuple[Bytes, np.ndarray]:
    """The picture and its eyes, reduced so that the eyes are about as far apart as in the videos."""
    if not (face := pipeline.check(Frame.from_rgb(rgb)).face):
        raise InputError(f"No face was found in {name}; give a portrait.")
    eyes = np.array(face.points[:2])
    zoom = float(0.25 * _SIZE[0] / np.linalg.norm(eyes[1] - eyes[0]))
    return np.asarray(cv2.resize(rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)), eyes * zoom - 0.5


def _write_take(root: Path, video: Video, rgb: Bytes, eyes: np.ndarray, frames: int, seed: int) -> None:
    """Each phone, printer and display draws from a generator of its own, and so looks the same in all its videos."""
    rng = np.random.default_rng([seed, *video])
    middle, target = eyes.mean(0), np.multiply(_SIZE, rng.uniform((0.45, 0.38), (0.55, 0.46)))
    angle, zoom, gain = rng.normal(0, 3), rng.uniform(0.9, 1.1), rng.uniform(0.8, 1.05)
    pictures, lines = [], []
    for number in range(frames):
        pose = cv2.getRotationMatrix2D(middle.tolist(), angle + rng.normal(0, 0.5), zoom)
        pose[:, 2] += target - middle + rng.normal(0, 1, 2)
        picture = cv2.warpAffine(rgb, pose, _SIZE, borderMode=cv2.BORDER_REPLICATE)
        picture = cv2.transform(picture, np.diag(_LIGHTS[video.session]) * gain)
        if video.kind != LIVE:
            medium = np.random.default_rng([seed, 0, video.file])
            picture = close_up(np.asarray(picture), "print" if video.kind == "print" else "replay", medium)
        pictures.append(simulate_camera(np.asarray(picture), np.random.default_rng([seed, video.phone])))
        lines.append(",".join(map(str, [number, *np.rint(eyes @ pose[:, :2].T + pose[:, 2]).astype(int).ravel()])))
    path = root / folder_of(video) / f"{video.name}.avi"
    write_mjpeg(path, pictures)
    write_atomically(path.with_suffix(".txt"), "\n".join(lines) + "\n")
