"""Reads a picture file as a viewer shows it: upright, in sRGB, 8 bits a channel."""

import dataclasses
import functools
import io
import warnings
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from facepad._frames.frame import Bytes, Frame
from facepad._frames.media import MediaSource, as_media
from facepad.errors import InputError

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe", ".jpeg", ".jpg", ".pgm", ".png", ".ppm"}
    | {".tif", ".tiff", ".webp"}
)
MAX_MEGAPIXELS = 256
WORKING_SIDE = 1920
"""Larger pictures are reduced by a whole factor, to no less than this on their longer side."""
_STRIP_ROWS = 16

# Naming the formats keeps out those that Pillow hands to other programs, such as EPS.
_COMMON_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM")
_OTHER_FORMATS = ("WEBP", "TIFF", "AVIF", "HEIF")


def read_picture(source: MediaSource) -> Frame:
    pixels, scale = read_rgb(source)
    return dataclasses.replace(Frame.from_rgb(pixels), scale=scale)


def read_rgb(source: MediaSource) -> tuple[Bytes, float]:
    """The pixels (H, W, 3), and how many pixels of the file each stands for along a side."""
    media, is_empty = as_media(source), False
    try:
        with media.open() as file:
            is_empty = file.seekable() and not file.read(1)
            with _open(file) as picture:
                if picture.width * picture.height > MAX_MEGAPIXELS * 1_000_000:
                    raise Image.DecompressionBombError
                side = max(picture.size)
                reduced = _to_srgb(_reduce(picture))
                return np.asarray(reduced), side / max(reduced.size)
    except Image.DecompressionBombError:
        raise InputError(f"{media} is over the limit of {MAX_MEGAPIXELS} megapixels; reduce it first.") from None
    except UnidentifiedImageError:
        if media.kind() == "video":
            raise InputError(f"{media} is a video, not a picture.") from None
        problem = "is empty" if is_empty else "is not a picture that facepad can read"
        raise InputError(f"{media} {problem}; use a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file.") from None
    except Exception as error:  # Pillow's decoders raise many types on damaged files
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {media}: {error.strerror}.") from error
        raise InputError(f"{media} is damaged or cut short ({error}); copy or export it again.") from error


def _open(file: BinaryIO) -> Image.Image:
    _allow_phone_photos()
    try:
        return Image.open(file, formats=_COMMON_FORMATS)
    except UnidentifiedImageError:
        import pillow_heif  # slow to import, and seldom needed

        pillow_heif.register_heif_opener()
        return Image.open(file, formats=_OTHER_FORMATS)


@functools.cache
def _allow_phone_photos() -> None:
    """Pillow refuses at twice its limit, by default 179 megapixels, which phones pass. It has no limit for one call."""
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 1_000_000 // 2)
    warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def _reduce(picture: Image.Image) -> Image.Image:
    if (factor := max(picture.size) // WORKING_SIDE) > 1:
        picture.draft(None, (max(picture.width // factor, 1), max(picture.height // factor, 1)))
    picture.load()
    factor = max(picture.size) // WORKING_SIDE
    reduced = _by_strips(picture, factor) if factor > 1 else _opaque(picture)
    reduced.info = picture.info
    ImageOps.exif_transpose(reduced, in_place=True)
    return reduced


def _by_strips(picture: Image.Image, factor: int) -> Image.Image:
    """Opaque and reduced, with no second copy at full size."""
    rows, (width, height) = factor * _STRIP_ROWS, picture.size
    boxes = ((0, top, width, min(top + rows, height)) for top in range(0, height, rows))
    strips = [_opaque(picture.crop(box)).reduce(factor) for box in boxes]
    reduced = Image.new(strips[0].mode, (strips[0].width, sum(strip.height for strip in strips)))
    for index, strip in enumerate(strips):
        reduced.paste(strip, (0, index * _STRIP_ROWS))
    return reduced


def _opaque(picture: Image.Image) -> Image.Image:
    """In RGB, CMYK or grey, 8 bits a channel."""
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        return Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:  # what lies under transparent pixels is not part of the picture
        visible, paper = picture.convert("RGBA"), Image.new("RGB", picture.size, "white")
        paper.paste(visible, mask=visible)
        return paper
    return picture if picture.mode in ("RGB", "CMYK", "L") else picture.convert("RGB")


def _to_srgb(picture: Image.Image) -> Image.Image:
    if profile := picture.info.get("icc_profile"):
        from PIL import ImageCms

        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if not (source.profile.profile_description or "").startswith("sRGB"):
                target = ImageCms.createProfile("sRGB")
                picture = ImageCms.profileToProfile(picture, source, target, outputMode="RGB") or picture
        except (OSError, ImageCms.PyCMSError):
            pass  # viewers ignore a broken profile too
    return picture if picture.mode == "RGB" else picture.convert("RGB")
