"""Writing a table's folder."""

import csv
from collections.abc import Mapping
from pathlib import Path

from fr_bench.files import write_file


def store_table(folder: Path, files: Mapping[str, str | bytes]) -> str:
    """Write what has changed, unless that would lose a figure. It returns what happened."""
    new, old = _filled(str(files["cells.csv"])), set()
    if (folder / "cells.csv").is_file():
        old = _filled((folder / "cells.csv").read_text(encoding="utf-8", errors="replace"))
    if lost := old - new:
        return f"kept as it was, since {len(lost)} of its figures cannot be rebuilt here"
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    changed = [
        n for n, content in contents.items() if not (folder / n).is_file() or (folder / n).read_bytes() != content
    ]
    # cells.csv goes first: it is what guards the others from an emptier table.
    for name in sorted(changed, key=lambda name: name != "cells.csv"):
        write_file(folder / name, contents[name])
    return "written" if changed else "unchanged"


def _filled(cells: str) -> set[tuple[str | None, ...]]:
    rows = csv.DictReader(cells.splitlines())
    return {(row.get("block"), row.get("row"), row.get("column")) for row in rows if row.get("ours")}
