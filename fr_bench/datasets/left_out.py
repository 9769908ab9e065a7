"""Telling the user what, in a folder, is not read."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from fr_bench.datasets.folders import folders_in
from fr_bench.errors import first_few
from fr_bench.pictures.sources import is_picture

VIDEO_ADVICE = (
    "Extract each one's frames into a new folder, as in `ffmpeg -i Ann/door.mp4 -vf fps=2 Ann/door/%04d.png`."
)
_VIDEO = re.compile(r".*\.(mp4|m4v|mov|avi|mkv|webm|wmv|asf|flv|mpe?g|mjpe?g|m2?ts|ts|3gp|ogv|dav|h?26[45])", re.I)
_ARCHIVE = re.compile(r".*\.(zip|tar|t?gz|bz2|xz|zst|7z|rar)", re.I)


def is_video(path: str) -> bool:
    return bool(_VIDEO.fullmatch(path))


def left_out_notes(root: Path, files: Collection[str], read: Collection[str]) -> list[str]:
    """One note for each reason why some of the `files` below `root` are not among those `read`."""
    reasons: dict[str, list[str]] = {}
    for path in files:
        if path not in read:
            reasons.setdefault(_reason(path), []).append(path)
    if empty := list(_empty_folders(root, {os.path.dirname(path) for path in files})):
        reasons["these folders are empty:"] = empty
    return [f"Left out, since {reason}{first_few(paths)}" for reason, paths in reasons.items()]


def _reason(path: str) -> str:
    if not os.path.exists(path):
        return "they are broken links:"
    if is_video(path):
        return f"videos are not read. {VIDEO_ADVICE}"
    if is_picture(path):
        return "they are in no person's folder:"
    return "archives are not read. Unpack them." if _ARCHIVE.fullmatch(path) else "they are not pictures:"


def _empty_folders(folder: Path, with_files: Collection[str]) -> Iterator[str]:
    if not (names := folders_in(folder)) and str(folder) not in with_files:
        yield str(folder)
    for name in names:
        yield from _empty_folders(folder / name, with_files)
