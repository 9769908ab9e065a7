"""Whether a database is here, and whether it is whole."""

import os
from collections import Counter
from dataclasses import dataclass, field

from fr_bench.datasets.base import Dataset
from fr_bench.datasets.pairs import pairs_in
from fr_bench.errors import FrBenchError, MissingDatabaseError
from fr_bench.pictures.picture import Picture


@dataclass(frozen=True)
class Census:
    state: str  # whole, incomplete, unreadable or missing
    counts: dict[str, tuple[int, int | None]] = field(default_factory=dict)  # found, expected
    problems: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)


def take_census(dataset: Dataset) -> Census:
    try:
        pictures = dataset.everything()
        found = Counter({"pictures": len(pictures), "people": len({picture.person for picture in pictures})})
        listed = list(pictures)
        if "pairs" in dataset.expected:
            found["pairs"] = len(pairs_in(dataset.as_pairs().pictures))
        elif dataset.expected.keys() - found.keys():
            in_roles = dataset.as_source().pictures + dataset.as_target().pictures
            found.update(picture.role for picture in in_roles)
            listed += in_roles
    except MissingDatabaseError as error:
        return Census("missing", problems=[str(error)])
    except FrBenchError as error:
        return Census("unreadable", problems=[str(error)])
    absent = [f"{path}: missing" for path in dict.fromkeys(p.path for p in listed) if not os.path.isfile(path)]
    found["pictures"] = sum(os.path.isfile(picture.path) for picture in pictures)
    counts = {name: (found[name], dataset.expected.get(name)) for name in ("pictures", "people", *dataset.expected)}
    whole = not absent and all(expected in (None, count) for count, expected in counts.values())
    return Census("whole" if whole else "incomplete", counts, absent, pictures)
