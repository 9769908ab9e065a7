"""Finding things in a database folder, however it was unpacked."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from fr_bench.errors import DataError

SEARCH_DEPTH = 4
_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "@eadir", "icon\r"})
_NUMBER = re.compile(r"[0-9]+")


def natural_key(name: str) -> tuple[str, str]:
    """Order by code point, with numbers as numbers."""
    return _NUMBER.sub(lambda number: number[0].zfill(40), name), name


def names_in(folder: str | Path, folders: bool) -> list[str]:
    """The subfolders or else the files, in no order, without hidden files and system litter."""
    try:
        with os.scandir(folder) as entries:
            return [
                entry.name
                for entry in entries
                if entry.is_dir() == folders and entry.name[0] != "." and entry.name.lower() not in _LITTER
            ]
    except OSError as error:
        raise DataError(f"Cannot list the folder {folder}: {error.strerror}.") from error


def files_in(folder: str | Path) -> list[str]:
    return sorted(names_in(folder, folders=False), key=natural_key)


def folders_in(folder: str | Path) -> list[str]:
    return sorted(names_in(folder, folders=True), key=natural_key)


def child(folder: Path, *parts: str) -> Path | None:
    """`folder/part/part`, in whatever letter case it has on disk."""
    for part in parts:
        if not (folder / part).exists():
            names = os.listdir(folder) if folder.is_dir() else []
            part = next((name for name in names if name.lower() == part.lower()), "")
            if not part:
                return None
        folder = folder / part
    return folder


def find_folder(root: Path, recognises: Callable[[Path], object]) -> Path | None:
    """The shallowest folder that `recognises` accepts. Unpacking often nests a database in itself."""
    level = [root]
    for _ in range(SEARCH_DEPTH + 1):
        if found := next(filter(recognises, level), None):
            return found
        level = [folder / name for folder in level for name in folders_in(folder)]
    return None
