import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from helpers import demo_pixels
from PIL import Image, ImageOps

from fr_bench.errors import DataError
from fr_bench.pictures.align import to_grey
from fr_bench.pictures.decode import decode

FACE = demo_pixels()[0, 0]
IMAGE = Image.fromarray(FACE)
KINDS = ("PNG", "TIFF", "BMP", "GIF", "WEBP", "PPM", "JPEG", "AVIF", "JPEG2000")


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(IMAGE.transpose(Image.Transpose.ROTATE_90), kind, exif=exif)


def reversed_palette():
    image = Image.fromarray(255 - FACE)
    image.putpalette([255 - index for index in range(256) for _ in "rgb"])
    return image


def ink_on_nothing():
    return Image.fromarray(np.dstack([np.zeros_like(FACE), 255 - FACE]))


JPEG = encoded(IMAGE, "JPEG", quality=95)
DEEP = Image.fromarray(FACE.astype(np.uint16) * 257)
STORED = {
    **{kind: encoded(IMAGE.convert("RGB"), kind) for kind in KINDS},
    **{f"turned {kind}": turned(kind) for kind in ("JPEG", "PNG", "TIFF", "WEBP", "AVIF")},
    **{f"palette {kind}": encoded(reversed_palette(), kind) for kind in ("PNG", "TIFF", "BMP")},
    **{f"16-bit {kind}": encoded(DEEP, kind) for kind in ("PNG", "TIFF", "PPM")},
    "JPEG 2000 codestream": encoded(IMAGE, "JPEG2000", no_jp2=True),
    "palette with a clear entry": encoded(Image.fromarray(FACE).convert("P"), "PNG", transparency=255),
    "CMYK JPEG": encoded(IMAGE.convert("CMYK"), "JPEG"),
    "progressive JPEG": encoded(IMAGE, "JPEG", progressive=True),
    "JPEG with padding": JPEG[:-2] + bytes(40) + JPEG[-2:] + b"trailer",
    "float TIFF": encoded(Image.fromarray(FACE.astype(np.float32) / 255), "TIFF"),
    "transparent PNG": encoded(ink_on_nothing(), "PNG"),
    "animated GIF": encoded(IMAGE, "GIF", save_all=True, append_images=[Image.new("L", IMAGE.size)]),
    "10-bit PGM": b"P5 92 112 1023\n" + (FACE.astype(int) * 4).astype(">u2").tobytes(),
    "text PGM": b"P2\n# a comment\n92 112\n255\n" + " ".join(map(str, FACE.ravel())).encode() + b"\n",
}


@pytest.mark.parametrize("name", STORED)
def test_a_picture_looks_the_same_however_it_is_stored(name):
    assert abs(to_grey(decode(STORED[name])).astype(int) - FACE).mean() < 4


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + STORED["PNG"][33:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *((STORED[kind][:-600], "damaged|not a JPEG") for kind in KINDS),
        (JPEG[:2000] + JPEG[-2:], "damaged"),
        (JPEG[:2000] + bytes(len(JPEG)), "damaged"),
        (encoded(IMAGE.convert("CMYK"), "JPEG")[:2000] + JPEG[-2:], "damaged"),
        (turned("JPEG")[:1200] + JPEG[-2:], "damaged"),
        (STORED["PNG"][:900] + bytes(300) + STORED["PNG"][1200:], "damaged"),
        (b"", "empty"),
        (b"<html>", "not a JPEG, PNG"),
        (bytes(4) + b"ftypheic" + bytes(40), "HEIC is not a supported"),
        (encoded(IMAGE, "TGA"), "TGA is not a supported"),
        (encoded(IMAGE, "EPS"), "EPS is not a supported"),
        (png_claiming(12_000, 12_000), "120 megapixels"),
        (png_claiming(90_000, 90_000), "120 megapixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_pictures_are_refused(content, message):
    with pytest.raises(DataError, match=message):
        decode(content)


def png_with(name, data, spoilt=0):
    chunk = struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data) ^ spoilt)
    return STORED["PNG"][:33] + chunk + STORED["PNG"][33:]


def jpeg_with(marker, data):
    return JPEG[:2] + bytes([0xFF, marker]) + struct.pack(">H", len(data) + 2) + data + JPEG[2:]


def exif_of(*entries):
    """Each entry is a tag, its type, its count and its value or offset."""
    packed = b"".join(struct.pack("<HHII", *entry) for entry in entries)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(entries)) + packed + bytes(4)


ODD_METADATA = {
    "long comment": png_with(b"zTXt", b"Comment\0\0" + zlib.compress(bytes(2**23))),
    "long profile": png_with(b"iCCP", b"icc\0\0" + zlib.compress(bytes(2**22))),
    "unknown compression of a profile": png_with(b"iCCP", b"icc\0\7nonsense"),
    "bad checksum of a comment": png_with(b"tEXt", b"Author\0Ann", spoilt=1),
    "short resolution": png_with(b"pHYs", b"\1"),
    "nonsense for EXIF in a PNG": png_with(b"eXIf", b"nonsense"),
    "nonsense for EXIF": jpeg_with(0xE1, b"Exif\0\0nonsense"),
    "empty EXIF": jpeg_with(0xE1, b"Exif\0\0"),
    "EXIF cut short": jpeg_with(0xE1, exif_of((0x0112, 3, 1, 1))[:-9]),
    "EXIF that points outside": jpeg_with(0xE1, exif_of((0x010F, 2, 99, 9999), (0x8769, 4, 1, 9999))),
    "resolution as text": jpeg_with(0xE1, exif_of((0x011A, 2, 2, 65), (0x0128, 3, 1, 2))),
    "orientation 0": jpeg_with(0xE1, exif_of((0x0112, 3, 1, 0))),
    "orientation as text": jpeg_with(0xE1, exif_of((0x0112, 2, 2, 65))),
    "nonsense for a profile": jpeg_with(0xE2, b"ICC_PROFILE\0\1\5nonsense"),
    "empty profile": jpeg_with(0xE2, b"ICC_PROFILE\0"),
    "nonsense for a second picture": jpeg_with(0xE2, b"MPF\0nonsense"),
    "Photoshop's block cut short": jpeg_with(0xED, b"Photoshop 3.0\x008BIM\4\4"),
    "later JFIF": JPEG[:11] + b"\2" + JPEG[12:],
    "stray bytes between segments": JPEG[:20] + bytes(3) + JPEG[20:],
}


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("name", ODD_METADATA)
def test_odd_metadata_changes_nothing(name):
    content = ODD_METADATA[name]
    np.testing.assert_array_equal(decode(content), decode(JPEG if content[0] == 0xFF else STORED["PNG"]))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_upright_even_if_the_rest_of_its_exif_is_wrong(orientation):
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg_with(0xE1, exif_of((0x0112, 3, 1, orientation))))))
    wrong = exif_of((0x0112, 3, 1, orientation), (0x0115, 2, 2, 65), (0x8825, 2, 2, 65))
    np.testing.assert_array_equal(decode(jpeg_with(0xE1, wrong)), upright)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("ending", [".png", ".tif", ".pnm"])
def test_a_sixteen_bit_file_may_use_fewer_bits(bits, colour, ending):
    pixels = np.dstack([FACE, FACE // 2, FACE // 3]) if colour else FACE
    deep = np.rint(pixels * ((2**bits - 1) / 255)).astype(np.uint16)
    np.testing.assert_array_equal(
        decode(cv2.imencode(ending, deep[..., ::-1] if colour else deep)[1].tobytes()), pixels
    )


def test_a_dark_eight_bit_picture_stays_dark():
    dark = np.dstack([FACE // 20] * 3)
    np.testing.assert_array_equal(decode(encoded(Image.fromarray(dark), "PNG")), dark)
