"""The files behind a list of pictures, pinned by their digests."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from fr_bench.errors import DataError
from fr_bench.pictures.picture import Picture
from fr_bench.pictures.sources import read_bytes
from fr_bench.support.fingerprint import bytes_fingerprint

# So many bytes wait in memory to be decoded, which spares reading them twice.
HELD_BYTES = 2**27


class Contents:
    """An unreadable file gets the digest "", and is reported when it is decoded."""

    def __init__(self, pictures: Sequence[Picture]) -> None:
        self.digests = dict.fromkeys((picture.path for picture in pictures), "")
        self._held: dict[str, bytes] = {}
        self._reread = lru_cache(maxsize=2)(_read_unchanged)  # many pictures may share one file
        total = 0
        for path in self.digests:
            with suppress(DataError):
                content = read_bytes(path)
                self.digests[path] = bytes_fingerprint(content)
                if (total := total + len(content)) <= HELD_BYTES:
                    self._held[path] = content

    def geometry_key(self, pictures: Sequence[Picture]) -> str:
        """Everything about a list that its aligned faces depend on."""
        listed = [(self.digests[p.path], p.eyes, p.turns, p.box, p.stored_as) for p in pictures]
        return bytes_fingerprint(ascii(listed).encode())

    def read(self, path: str) -> bytes:
        return self._held.get(path) or self._reread(path, self.digests[path])

    def release(self) -> None:
        self._held.clear()
        self._reread.cache_clear()


def _read_unchanged(path: str, digest: str) -> bytes:
    if bytes_fingerprint(content := read_bytes(path)) != digest:
        raise DataError("changed while it was being read")
    return content
