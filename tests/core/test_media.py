"""Pictures and videos as backends hold them: bytes, open files, and files with any name."""

import io
import subprocess
import sys
import tempfile

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from facepad import FacepadError
from facepad._frames import media
from facepad._frames.folders import media_in
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._frames.videos import is_video, read_video
from facepad._graph.vision.preview import upright_rgb

SMALL = np.ascontiguousarray(portrait()[:576:4, ::4])
CONTAINERS = {
    "mp4": ("libx264", {}),
    "mov": ("libx264", {}),
    "webm": ("libvpx", {}),
    "avi": ("mpeg4", {}),
    "asf": ("wmv2", {}),
    "mpeg": ("mpeg1video", {}),
    "mpegts": ("libx264", {}),
    "mpegts camcorder": ("libx264", {"mpegts_m2ts_mode": "1"}),
    "yuv4mpegpipe": ("wrapped_avframe", {}),
}


def video(kind):
    codec, options = CONTAINERS[kind]
    with av.open(file := io.BytesIO(), "w", kind.split()[0], options=options) as container:
        stream = container.add_stream(codec, 25, width=128, height=144, bit_rate=2_000_000)
        for picture in [*(av.VideoFrame.from_ndarray(SMALL, "rgb24") for _ in range(5)), None]:
            container.mux(stream.encode(picture))
    return file.getvalue()


def picture(kind, rgb=SMALL):
    image, file = Image.fromarray(rgb), io.BytesIO()
    pillow_heif.from_pillow(image).save(file) if kind == "HEIF" else image.save(file, kind)
    return file.getvalue()


class Stream:
    """A request's body, which cannot seek."""

    def __init__(self, content):
        self.read = io.BytesIO(content).read


def just_written(content):
    file = tempfile.SpooledTemporaryFile(1000)  # noqa: SIM115
    file.write(content)
    return file


HOLDERS = [bytes, bytearray, memoryview, io.BytesIO, Stream, just_written]


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_video_is_known_by_its_content(tmp_path, kind):
    content = video(kind)
    for name in ("blob", "00001.MTS", "wrong.jpg"):
        (tmp_path / name).write_bytes(content)
    assert [is_video(path) for path in media_in(tmp_path)] == [True] * 3
    for source in (tmp_path / "blob", content):
        frames = [upright_rgb(frame) for frame, _ in read_video(source)]
        assert len(frames) == 5 and np.abs(frames[-1] - np.float32(SMALL)).mean() < 8
    with pytest.raises(FacepadError, match="is a video, not a picture"):
        read_rgb(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "HEIF"])
def test_a_picture_is_known_by_its_content(tmp_path, kind):
    for name in ("blob", "wrong.mp4"):
        (tmp_path / name).write_bytes(picture(kind))
    assert [(is_video(path), read_rgb(path)[0].shape) for path in media_in(tmp_path)] == [(False, SMALL.shape)] * 2


def test_a_folders_other_files_are_left_out(tmp_path):
    others = {"app.ts": b"Get free text\n" * 99, "notes": b"The free", "voice.m4a": video("mp4"), "empty": b""}
    for name, content in (others | {"raw.dng": picture("TIFF"), "damaged.mts": b"?"}).items():
        (tmp_path / name).write_bytes(content)
    assert [path.name for path in media_in(tmp_path)] == ["damaged.mts"]


@pytest.mark.parametrize("hold", HOLDERS)
def test_bytes_and_open_files_give_the_paths_result(small, tmp_path, hold):
    for check, content in ((small.check, picture("JPEG", portrait())), (small.check_video, video("mp4"))):
        (tmp_path / "upload").write_bytes(content)
        expected, held = check(tmp_path / "upload"), hold(content)
        assert check(held) == expected and expected.face
        if hasattr(held, "close"):
            assert check(held) == expected
            held.close()


def test_a_file_that_cannot_be_read_is_named(small, tmp_path, monkeypatch):
    class Upload:
        async def read(self): ...

    monkeypatch.setattr(media, "MAX_STREAM_BYTES", 10)
    (path := tmp_path / "me.jpg").write_bytes(picture("JPEG"))
    with path.open("rb") as closed:
        pass
    with path.open() as text, path.open("ab") as for_writing:
        for source, message in [
            (text, r"me\.jpg as text"),
            (closed, r"me\.jpg .*closed"),
            (for_writing, r"Cannot read .*me\.jpg"),
            (Upload(), "asynchronous"),
            (Stream(bytes(11)), "over the limit"),
            (b"", "is empty"),
            (SMALL, "Frame.from_rgb"),
        ]:
            with pytest.raises(FacepadError, match=message):
                small.check(source)
    with pytest.raises(FacepadError, match="is a picture, not a video"):
        small.check_video(path)


@pytest.mark.parametrize("mode", ["RGBA", "P", "LA"])
def test_a_large_picture_is_reduced_as_if_whole(tmp_path, mode):
    large, exif = Image.fromarray(portrait()).resize((3850, 150)).convert(mode), Image.Exif()
    exif[0x0112] = 6
    if mode != "P":
        large.putalpha(Image.linear_gradient("L").resize(large.size))
    large.save(tmp_path / "large.png", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(tmp_path / "large.png")).convert("RGBA")
    expected = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB").reduce(2)
    np.testing.assert_allclose(read_rgb(tmp_path / "large.png")[0], expected, atol=1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_large_transparent_picture_is_in_memory_only_once(tmp_path):
    Image.new("RGBA", (8000, 6000), (9, 9, 9, 99)).save(tmp_path / "large.png", compress_level=1)
    script = """
import re
from facepad._frames.pictures import read_rgb
peak_kb = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before = peak_kb()
read_rgb("large.png")
print(peak_kb() - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)) * 1024 < 1.4 * 8000 * 6000 * 4
