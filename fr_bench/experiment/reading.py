"""From a dataset's list to its faces: finding them, choosing a gallery among them, and reading them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fr_bench.datasets.base import Dataset, GalleryRule, Listing, Use, by_person, by_template
from fr_bench.errors import DataError
from fr_bench.numerics.vectors import flatten, squared_norms
from fr_bench.pictures.detect import is_skipped, with_eyes_found, without_faceless
from fr_bench.pictures.photometric import standardise
from fr_bench.pictures.picture import Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.sheet import contact_sheet
from fr_bench.support.files import write_file
from fr_bench.support.reuse import NO_CACHE, Store

PREVIEW_FACES, PREVIEW_COLUMNS = 160, 16


class Reading(NamedTuple):
    listing: Listing
    faces: PictureSet


def read_dataset(dataset: Dataset, use: Use, cache: Store = NO_CACHE) -> Reading:
    listing = settled_listing(dataset, use, cache)
    return Reading(listing, PictureSet(listing.pictures, cache))


def settled_listing(dataset: Dataset, use: Use, cache: Store = NO_CACHE) -> Listing:
    """The list, with every face found and every role given."""

    def after(step: Callable[..., tuple[list[Picture], list[str]]], listing: Listing, *more: Store) -> Listing:
        pictures, notes = step(listing.pictures, *more)
        return replace(listing, pictures=pictures, notes=listing.notes + notes)

    def choose(listing: Listing) -> Listing:
        if (rule := listing.gallery_rule) is None:
            return listing
        listing = after(with_eyes_found, listing, cache)
        pictures = rule.in_order(_gallery_first(listing.pictures, rule, cache))
        return replace(listing, pictures=pictures, gallery_rule=None)

    listing = after(without_faceless, after(with_eyes_found, dataset.listing(use, choose), cache))
    if not listing.pictures:
        raise DataError(f"No pictures were found for {type(dataset).__name__} under {dataset.origin().folder}.")
    return listing


def write_preview(dataset: Dataset, path: Path, cache: Store) -> tuple[list[str], int]:
    """A contact sheet of evenly spaced faces. It returns the list's notes, and the number of faces."""
    listing = settled_listing(dataset, "target" if "target" in dataset.uses else dataset.uses[0], cache)
    spaced = np.linspace(0, len(listing.pictures) - 1, min(PREVIEW_FACES, len(listing.pictures))).round().astype(int)
    faces = PictureSet(listing.pictures[index] for index in spaced).faces()
    write_file(path, contact_sheet(faces, PREVIEW_COLUMNS), private=True)
    return listing.notes, len(faces)


def _gallery_first(pictures: list[Picture], rule: GalleryRule, cache: Store) -> list[Picture]:
    """The most frontal faces are those that differ least from their mirror images."""
    asymmetry: dict[Picture, float] = {}
    if rule.frontal:
        faces = standardise(PictureSet(pictures, cache).faces().astype(np.float32))
        asymmetry = dict(zip(pictures, squared_norms(flatten(faces - faces[:, :, ::-1])), strict=True))

    def unfit(unit: list[Picture]) -> tuple[bool, float]:
        return all(p.faceless if rule.frontal else is_skipped(p) for p in unit), asymmetry.get(unit[0], 0)

    ordered: list[Picture] = []
    for units in map(by_template, by_person(pictures).values()):
        best = sorted(units, key=unfit)[: rule.size]
        ordered += chain(*best, *(unit for unit in units if unit not in best))
    return ordered
