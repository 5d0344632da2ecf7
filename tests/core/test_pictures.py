"""Picture and video files, as cameras and editors save them."""

import struct
import zlib

import av
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from facepad import FacepadError, Frame
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait, selfie
from facepad._frames.sampling import sample_rgb
from facepad._frames.videos import read_video
from facepad._graph.vision.preview import upright_rgb

PORTRAIT = Image.fromarray(portrait())
# What a camera stores under each EXIF orientation.
STORED = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


def display_p3():
    """The sRGB profile, with another name and Display P3's published primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.292, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }
    for tag, xyz in primaries.items():
        [offset] = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(profile).replace("sRGB".encode("utf-16-be"), "D P3".encode("utf-16-be"))


def save_in_p3(path):
    """Converted with the published matrix, and not with the library that reads it."""
    srgb = portrait() / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    p3 = linear @ np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]).T
    coded = np.where(p3 <= 0.0031308, p3 * 12.92, 1.055 * p3 ** (1 / 2.4) - 0.055)
    Image.fromarray(np.uint8(np.round(coded * 255))).save(path, icc_profile=display_p3())


def png(width, height, depth, rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, depth, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
        + chunk(b"IEND", b"")
    )


FORMS = {
    "alpha.png": lambda path: PORTRAIT.convert("RGBA").save(path),
    "palette.png": lambda path: PORTRAIT.quantize(256).save(path),
    "16-bit.png": lambda path: path.write_bytes(
        png(512, 600, 16, map(bytes, (portrait() * np.uint16(257)).astype(">u2")))
    ),
    "p3.png": save_in_p3,
    "cmyk.jpg": lambda path: PORTRAIT.convert("CMYK").save(path, quality=95),
    "progressive.JPG": lambda path: PORTRAIT.save(path, quality=95, progressive=True),
    "really-a-png.jpg": lambda path: PORTRAIT.save(path, "PNG"),
    "사진/aöu 1.jpg": lambda path: PORTRAIT.save(path, quality=95),
    "lossy.webp": lambda path: PORTRAIT.save(path, quality=95),
    "phone.heic": lambda path: pillow_heif.from_pillow(PORTRAIT).save(path, quality=70),
    "scan.tiff": lambda path: PORTRAIT.save(path),
}


def assert_like_the_portrait(small, path, levels):
    assert np.abs(read_rgb(path)[0] - np.float32(portrait())).mean() < levels
    result, expected = small.check(path), small.check(Frame.from_rgb(portrait()))
    assert (result.verdict, result.score) == (expected.verdict, pytest.approx(expected.score, abs=0.06))


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_read_as_a_viewer_shows_it(small, tmp_path, name):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    FORMS[name](path)
    assert_like_the_portrait(small, path, 0.7 if name in ("p3.png", "16-bit.png") else 4)


@pytest.mark.parametrize("orientation", STORED)
def test_exif_orientations_give_the_upright_result(small, tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    PORTRAIT.transpose(Image.Transpose[STORED[orientation]]).save(tmp_path / "turned.jpg", exif=exif, quality=95)
    assert_like_the_portrait(small, tmp_path / "turned.jpg", 4)


@pytest.mark.parametrize("size", [(1024, 768), (1440, 1080), (4000, 3000)])
def test_every_size_gives_one_result_in_its_own_pixels(small, tmp_path, size):
    Image.fromarray(selfie(*size)).save(tmp_path / "sized.jpg", quality=95)
    result, vga = small.check(tmp_path / "sized.jpg"), small.check(Frame.from_rgb(selfie(640, 480)))
    assert (result.verdict, result.score) == (vga.verdict, pytest.approx(vga.score, abs=0.06))
    np.testing.assert_allclose(np.array(result.face.points) * 640 / size[0], vga.face.points, atol=3)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_200_megapixel_jpeg_is_decoded_at_reduced_size(tmp_path):
    Image.new("L", (16320, 12240), 90).save(tmp_path / "huge.jpg")
    pixels, scale = read_rgb(tmp_path / "huge.jpg")
    assert (pixels.shape, scale) == ((1530, 2040, 3), 8)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n", "not a picture"),
        (png(8, 8, 8, [bytes(range(24))] * 8)[:50], "damaged or cut short"),
        (png(20_000, 20_000, 8, []), "limit of 256 megapixels"),
        (None, "No such file"),
    ],
)
def test_a_bad_picture_is_named(small, tmp_path, content, message):
    if content is not None:
        (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(FacepadError, match=message):
        small.check(tmp_path / "bad.jpg")


def test_a_cut_jpeg_is_not_judged_by_its_first_half(small, tmp_path):
    PORTRAIT.save(path := tmp_path / "cut.jpg")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(FacepadError, match="cut short"):
        small.check(path)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_videos_display_matrix_is_applied(tmp_path, degrees, mirrored):
    with av.open(str(path := tmp_path / "phone.mp4"), "w") as container:
        stream = container.add_stream("libx264", 30, options={"crf": "10", "preset": "ultrafast"})
        stored = np.ascontiguousarray(np.rot90(portrait()[:, ::-1] if mirrored else portrait(), degrees // 90))
        stream.codec_context.height, stream.codec_context.width, _ = stored.shape
        container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")) + stream.encode())
    # A phone writes the clockwise turn into the track header's matrix.
    content = bytearray(path.read_bytes())
    cos, sin = (round(function(np.radians(degrees))) * 65536 for function in (np.cos, np.sin))
    across = -1 if mirrored else 1  # the first column gives the shown x
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, across * cos, sin, 0, across * -sin, cos)
    path.write_bytes(content)
    [(frame, _)] = read_video(path)
    [(_, sampled)] = sample_rgb(path, 1)
    assert all(np.abs(rgb - np.float32(portrait())).mean() < 4 for rgb in (upright_rgb(frame), sampled))


@pytest.mark.parametrize("content", [b"", b"not a video", b"ffconcat version 1.0\nfile other.mp4\n"])
def test_a_bad_video_is_named(small, tmp_path, content):
    (tmp_path / "bad.mp4").write_bytes(content)
    with pytest.raises(FacepadError, match="Cannot read the video"):
        small.check_video(tmp_path / "bad.mp4")
