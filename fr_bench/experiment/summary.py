"""What a run understood of its pictures, and whether its result means anything."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fr_bench.experiment.protocol import Split
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.recogniser.describer import Describer

# Smaller faces lose much when they are scored as whole ones.
_SMALL = 32


def describe_split(split: Split, pool: PictureSet, target: PictureSet, describer: Describer) -> list[str]:
    probes, strangers = target.only(split.probes), ~np.isin(split.people, [*split.enrolled, *split.lost])
    is_unsuited = describer.depends_on_size and not (describer.preprocess.sizes or describer.preprocess.probe_size)
    small = np.count_nonzero(probes.sizes() < _SMALL) if is_unsuited else 0
    has_eyes, boxes = np.array([bool(probe.eyes) for probe in split.probes]), probes.boxes()
    remarks = {
        "scored as {:,} probes": len(split.templates) if len(split.templates) < len(probes) else 0,
        "{:,} with no face": split.missed.sum(),
        "{:,} of strangers": strangers.sum(),
        f"{{:,}} under {_SMALL} px, which preprocess=native would fit the method for": small,
        "{:,} in pictures so small that they may be crops, which align=none takes whole": np.count_nonzero(
            has_eyes & ((boxes[:, 2:] - boxes[:, :2]).max(axis=1) < _SMALL)
        ),
    }
    return [
        *describe_pictures({"Source": pool.only(split.source), "Gallery": target.only(split.gallery)}),
        "; ".join([*describe_pictures({"Probes": probes}), *(text.format(n) for text, n in remarks.items() if n)]),
    ]


def describe_pictures(roles: Mapping[str, PictureSet]) -> list[str]:
    lines = []
    for role, pictures in roles.items():
        if pictures:
            sizes, people = pictures.sizes(), len({picture.identity for picture in pictures.pictures})
            ends = [] if np.isnan(sizes).all() else [np.nanmin(sizes), np.nanmax(sizes)]
            span = " to ".join(dict.fromkeys(f"{end:.0f}" for end in ends))
            lines.append(
                f"{role}: {len(pictures):,} pictures of {people:,} people" + (span and f", faces of {span} px")
            )
    return lines


def chance_notes(row: Mapping[str, Any]) -> list[str]:
    """From the pooled row of metrics.csv."""
    figure, chance = ("accuracy", 50) if "accuracy" in row else ("rank1", 100 / row["n_gallery"])
    if row[f"{figure}_low"] > chance:
        return []
    return [
        f"This result cannot be told from chance, which is {chance:.3g}%. Likely causes: too few probes; crops that "
        "are not on the faces (look at them, and at align=); labels or embeddings that do not go with their pictures; "
        "a network given the wrong channels, mean or std; or faces that are too small or too dark for this method."
    ]
