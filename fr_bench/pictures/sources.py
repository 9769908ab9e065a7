"""Reading a picture from wherever its list says that it is."""

import bz2
import os

from fr_bench.arrays import Array
from fr_bench.errors import DataError
from fr_bench.pictures.decode import decode
from fr_bench.pictures.picture import Picture

MAX_FILE_BYTES = 2**30
DEMO = "nimfa"
_ORL_FILE_BYTES = 10318


def read_bytes(path: str) -> bytes:
    try:
        # A pipe or a device would block for ever.
        if not os.path.isfile(path):
            raise DataError("not a file" if os.path.exists(path) else "missing")
        if os.path.getsize(path) > MAX_FILE_BYTES:
            raise DataError("larger than the limit of 1 GiB a file")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise DataError(f"cannot be read ({error.strerror})") from error


def pixels_of(picture: Picture, content: bytes) -> Array:
    """Decode the bytes of `picture.path`."""
    if picture.stored_as == DEMO:
        return decode(repair_demo_picture(content))
    if picture.stored_as:
        raise DataError(f"stored_as '{picture.stored_as}' is unknown")
    return decode(_unzipped(content) if content.startswith(b"BZh") else content)


def repair_demo_picture(content: bytes) -> bytes:
    """Undo the line-ending conversion that damaged 152 of nimfa's ORL files. Two then lack a last byte."""
    if not content.startswith(b"P5\r\n"):
        return content
    content = content.replace(b"\r\n", b"\n")
    return content.ljust(_ORL_FILE_BYTES, content[-1:])


def _unzipped(content: bytes) -> bytes:
    unzipper = bz2.BZ2Decompressor()
    try:
        plain = unzipper.decompress(content, MAX_FILE_BYTES // 2)
    except OSError as error:
        raise DataError(f"damaged ({error})") from error
    if not unzipper.eof:
        raise DataError("cut short" if unzipper.needs_input else "unpacks to more than 512 MiB")
    return plain
