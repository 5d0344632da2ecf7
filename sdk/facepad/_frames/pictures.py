"""Reads a picture file as a viewer shows it: upright, in sRGB, 8 bits a channel."""

import dataclasses
import functools
import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from facepad._frames.frame import Bytes, Frame
from facepad.errors import InputError
from facepad.files import PathLike

PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe", ".jpeg", ".jpg", ".pgm", ".png", ".ppm"}
    | {".tif", ".tiff", ".webp"}
)
MAX_MEGAPIXELS = 256
WORKING_SIDE = 1920
"""Larger pictures are reduced by a whole factor, to no less than this on their longer side."""

# Naming the formats keeps out those that Pillow hands to other programs, such as EPS.
_COMMON_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM")
_OTHER_FORMATS = ("WEBP", "TIFF", "AVIF", "HEIF")


def read_picture(path: PathLike) -> Frame:
    pixels, scale = read_rgb(path)
    return dataclasses.replace(Frame.from_rgb(pixels), scale=scale)


def read_rgb(path: PathLike) -> tuple[Bytes, float]:
    """The pixels (H, W, 3), and how many pixels of the file each stands for along a side."""
    try:
        with Path(path).open("rb") as file, _open(file) as picture:
            if picture.width * picture.height > MAX_MEGAPIXELS * 1_000_000:
                raise Image.DecompressionBombError
            side = max(picture.size)
            reduced = _to_srgb(_reduce(picture))
            return np.asarray(reduced), side / max(reduced.size)
    except Image.DecompressionBombError:
        raise InputError(f"{path} is over the limit of {MAX_MEGAPIXELS} megapixels; reduce it first.") from None
    except UnidentifiedImageError:
        problem = "is empty" if Path(path).stat().st_size == 0 else "is not a picture that facepad can read"
        raise InputError(f"{path} {problem}; use a JPEG, PNG, WebP, HEIC, AVIF, TIFF or BMP file.") from None
    except Exception as error:  # Pillow's decoders raise many types on damaged files
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        raise InputError(f"{path} is damaged or cut short ({error}); copy or export it again.") from error


def _open(file: io.BufferedReader) -> Image.Image:
    _allow_phone_photos()
    try:
        return Image.open(file, formats=_COMMON_FORMATS)
    except UnidentifiedImageError:
        import pi_heif  # slow to import, and seldom needed

        pi_heif.register_heif_opener()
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
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    elif picture.has_transparency_data:  # what lies under transparent pixels is not part of the picture
        visible = picture.convert("RGBA")
        picture = Image.new("RGB", visible.size, "white")
        picture.paste(visible, mask=visible)
        picture.info = visible.info
    elif picture.mode not in ("RGB", "CMYK", "L"):
        picture = picture.convert("RGB")
    factor = max(picture.size) // WORKING_SIDE
    return picture.reduce(factor) if factor > 1 else picture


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
