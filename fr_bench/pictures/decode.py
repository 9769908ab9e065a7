"""Bytes to the pixels that a viewer would show."""

import io
import warnings

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, Image, UnidentifiedImageError

from fr_bench.errors import DataError
from fr_bench.pictures.metadata import without_notes
from fr_bench.support.arrays import Array

MAX_PIXELS = 120_000_000
SUPPORTED = "JPEG, PNG, TIFF, BMP, GIF, WebP, AVIF, JPEG 2000 or PGM/PPM"
_JPEGS = ("JPEG", "MPO")
_MAY_BE_DEEP = ("PNG", "TIFF", "PPM", "JPEG2000")
_FORMATS = (*_JPEGS, *_MAY_BE_DEEP, "BMP", "GIF", "WEBP", "AVIF")
_TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels; shrink it first"
# libjpeg's complaints about picture data. It also complains of header oddities that cameras write.
_JPEG_DAMAGE = ("premature end", "bad huffman", "bad arithmetic", "instead of rst")
# White in 8, 10, 12 and 16 bits. A deep file does not record how many of its bits are used.
_WHITES = (255, 1023, 4095, 65535)
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow warns of odd metadata, which does not matter here, and of a size limit, where our own applies.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode(content: bytes) -> Array:
    """Upright 8-bit pixels: (height, width) if grey, else (height, width, 3) in RGB order."""
    content = without_notes(content)
    try:
        image = Image.open(io.BytesIO(content))
        if image.format not in _FORMATS:
            raise DataError(f"{image.format} is not a supported format; save it as {SUPPORTED}")
        if image.width * image.height > MAX_PIXELS:
            raise DataError(f"{image.width}x{image.height} is {_TOO_LARGE}")
        if image.format in _JPEGS:
            _refuse_lost_jpeg_data(content)
        image.load()
        shown, turn = _eight_bit(image, content), _TO_UPRIGHT.get(_orientation(image))
        return np.asarray(shown if turn is None else shown.transpose(turn))
    except DataError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise DataError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        if content[4:12] in (b"ftypheic", b"ftypheix", b"ftypmif1"):  # what many phones save
            raise DataError(f"HEIC is not a supported format; save it as {SUPPORTED}") from error
        raise DataError(f"not a {SUPPORTED} picture" if content else "the file is empty") from error
    except Exception as error:  # decoders raise errors of many kinds on damaged data
        raise DataError(f"damaged ({error})") from error


def _refuse_lost_jpeg_data(content: bytes) -> None:
    """Pillow would fill it with grey and say nothing. Decoding at the least size is enough to find it."""
    try:
        simplejpeg.decode_jpeg(content, "GRAY", min_height=1, min_width=1, strict=True)
    except ValueError as complaint:
        if any(damage in str(complaint).lower() for damage in _JPEG_DAMAGE):
            raise


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # EXIF is broken in many ways, and a viewer then shows the picture as it lies
        return 1


def _eight_bit(image: Image.Image, content: bytes) -> Image.Image:
    if image.mode == "F" or image.mode.startswith("I"):
        return Image.fromarray(_scaled(np.asarray(image)))
    if image.format in _MAY_BE_DEEP and image.mode in ("RGB", "RGBA") and np.asarray(image)[..., :3].max() <= 16:
        # Pillow keeps only the high byte of 16-bit colour, which leaves nothing of a signal of 12 bits or fewer.
        flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
        deep = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
        if deep is not None and deep.dtype == np.uint16:
            return Image.fromarray(_scaled(deep[..., ::-1]))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode in ("L", "RGB") else image.convert("RGB")


def _scaled(values: Array) -> Array:
    """White is the least usual level that no value exceeds. For fractions, that may be 1."""
    levels = (1, *_WHITES) if values.dtype.kind == "f" else _WHITES
    values = np.nan_to_num(values.astype(np.float32), posinf=0)
    white = next((level for level in levels if values.max() <= level), values.max())
    return np.rint(np.clip(values * (255 / white), 0, 255)).astype(np.uint8)
