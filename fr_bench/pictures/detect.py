"""Finding the eyes in uncropped photographs."""

import math
from collections.abc import Sequence

import numpy as np

from fr_bench.errors import DataError, MissingWeightsError, bullet_list, first_few
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.detectors import detector_weights, open_detector
from fr_bench.pictures.load import map_pictures
from fr_bench.pictures.picture import GALLERY, Detector, Picture
from fr_bench.pictures.search import find_faces
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import file_fingerprint
from fr_bench.support.reuse import Arrays, Store

_IF_CROPPED = "If the pictures are already cropped to the face, set target.align=none (or source.align=none)."


def with_eyes_found(pictures: Sequence[Picture], cache: Store) -> tuple[list[Picture], list[str]]:
    """The pictures, with eye points in place of their detectors or else marked `faceless`, and notes for the user."""
    require_detectors(pictures)
    found: dict[tuple[str, Detector | None], tuple[list[float], int, int]] = {}
    waiting, notes = [picture for picture in pictures if not picture.faceless], []
    for detector in dict.fromkeys(picture.detector for picture in waiting if picture.detector):
        distinct = {picture.name: picture for picture in waiting if picture.detector == detector}
        columns = (each.tolist() for each in _detected(list(distinct.values()), detector, cache))
        rows = dict(zip(distinct, zip(*columns, strict=True), strict=True))
        found |= {(name, detector): row for name, row in rows.items()}
        if crowded := [name for name, (_, _, count) in rows.items() if count > 1]:
            notes.append(f"Of several faces, the {detector.face} one was taken (face=) in:{first_few(crowded)}")
        if turned := [name for name, (_, turns, _) in rows.items() if turns]:
            notes.append(f"These pictures were turned upright:{first_few(turned)}")

    def located(picture: Picture) -> Picture:
        if picture.faceless or not picture.detector:
            return picture
        (x1, y1, x2, y2), turns, count = found[picture.name, picture.detector]
        if not count:
            return picture._replace(faceless=True)
        return picture._replace(eyes=(x1, y1, x2, y2), turns=turns, detector=None)

    return list(map(located, pictures)), notes


def require_detectors(pictures: Sequence[Picture]) -> None:
    for detector in dict.fromkeys(p.detector for p in pictures if p.detector and not p.faceless):
        try:
            detector_weights(detector)
        except MissingWeightsError as error:
            raise MissingWeightsError(
                f"Some pictures have no eye points, so their faces must be detected. {error} {_IF_CROPPED} For a "
                "database with eye points, eyes_file=FILE or missing_eyes=typical needs no detector.",
                "a face detector",
            ) from error


def is_skipped(picture: Picture) -> bool:
    """Whether, having no face, it is left out where it would otherwise stop the run."""
    return picture.faceless and picture.detector is not None and picture.detector.no_face == "skip"


def without_faceless(pictures: Sequence[Picture]) -> tuple[list[Picture], list[str]]:
    """Once roles are given, a probe with no face stays, as a miss. Any other such picture is refused or left out.

    One of the gallery stays in the list all the same, so that its person's probes are not taken for strangers'.
    """
    missed = {p: p.name for p in pictures if p.faceless and p.is_probe}
    useless = {p: p.name for p in pictures if p.faceless and not p.is_probe}
    if stopping := {name: None for picture, name in useless.items() if not is_skipped(picture)}:
        raise DataError(
            f"No face was found in {len(stopping)} pictures. Remove them, give their eye points, or leave them out "
            f"with target.no_face=skip (or source.no_face=skip). {_IF_CROPPED}{bullet_list(stopping)}"
        )
    known = {picture.person for picture in pictures if picture.role == GALLERY or picture.pair}
    kinds = {
        "Left out, since no face was found:": useless,
        "Counted as misses, since no face was found:": {
            p: p.name for p in missed if p.person in known and not p.template
        },
        "No face was found in these frames:": {p: p.name for p in missed if p.person in known and p.template},
        "No face was found in these strangers:": {p: p.name for p in missed if p.person not in known},
    }
    notes = [kind + bullet_list(dict.fromkeys(names.values())) for kind, names in kinds.items() if names]
    kept = [p for p in pictures if not p.faceless or p.is_probe or p.role == GALLERY]
    return kept, [*notes, _IF_CROPPED] if len(missed | useless) > len(pictures) / 4 else notes


def _detected(pictures: Sequence[Picture], detector: Detector, cache: Store) -> Arrays:
    """For each picture, the chosen face's eyes and turns, and the number of faces that were met."""
    look, contents = open_detector(detector), Contents(pictures)

    def work(_: int, pixels: Array) -> tuple[Sequence[float], int, int]:
        faces = find_faces(pixels, look, detector.face)
        return (faces[0].eyes, faces[0].turns, len(faces)) if faces else ([math.nan] * 4, 0, 0)

    def compute() -> Arrays:
        return tuple(map(np.array, zip(*map_pictures(work, pictures, "Finding faces", contents), strict=True)))

    key = contents.geometry_key(pictures), detector.name, detector.face, file_fingerprint(detector_weights(detector))
    return cache.fetch("eyes", key, compute)
