"""Finding an array in a file that names its arrays as its author liked."""

from collections.abc import Iterable, Mapping, Sequence

from fr_bench.support.arrays import Array


def usual_or_only(names: Iterable[str], usual: Sequence[str]) -> str | None:
    """The name that comes first in `usual`, in any letter case and singular or plural, or else the only one."""
    names = list(names)
    for wanted in usual:
        if found := [name for name in names if name.rpartition(".")[2].lower() in (wanted, f"{wanted}s")]:
            names = found
            break
    return names[0] if len(names) == 1 else None


def listed(arrays: Mapping[str, Array], limit: int = 12) -> str:
    """Their names and shapes, for a message."""
    entries = [f"{name} ({'x'.join(map(str, array.shape))})" for name, array in arrays.items()]
    return ", ".join(entries[:limit]) + (" and more" if entries[limit:] else "") or "none"
