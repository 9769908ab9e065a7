"""Who is who in a user's folder, and which of its folders are the parts of a set and not people."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from fr_bench.datasets.folders import folders_in
from fr_bench.datasets.labels import label_key, part_kind, require_one_spelling, respellings, tidy, words_in
from fr_bench.errors import DataError, first_few
from fr_bench.pictures.picture import GALLERY, PROBE, SOURCE, Picture

# Parts of a set, and first names too.
_ALSO_NAMES = ("val", "dev")
# Words that tell pictures apart by something other than who is in them.
_OCCASION = re.compile(
    "(clip|vid|video|cam|camera|sess|session|take|track|tracklet|seq|sequence|shot|scene|frame|visit|pose|fold|part"
    "|batch|group|set|split|day|night|morning|evening|indoor|outdoor|near|far|front|frontal|profile|left|right|dark"
    "|light|raw|original|aligned|cropped|rgb|ir|hr|lr|mask|masked|unmasked|cctv|selfie|male|female|men|women)s?"
)
_NUMBERED_PERSON = re.compile(r"(person|subject|identity|user)[\W_]*[0-9]+", re.I)
_PICTURE_NUMBER = re.compile(r"[ _.-]+\(?[0-9]+\)?$")

# Each picture's path, and the folders that lead to it from some folder.
Tree = dict[str, tuple[str, ...]]


class Layout(NamedTuple):
    """Pictures, with their subfolder of the person's folder as their template."""

    pictures: list[Picture]  # all in the role `source`, unless there is a gallery folder
    training: list[Picture]  # those of a folder such as `train`
    notes: list[str]


def read_layout(root: Path, paths: Iterable[str], people_on_top: bool) -> Layout:
    tree = {path: Path(os.path.dirname(path)).relative_to(root).parts for path in paths}
    if people_on_top:
        return Layout(_people(tree), [], [])
    root, tree = _unwrapped(root, tree)
    inner = {folders[1] if folders[1:] else "" for folders in tree.values() if folders}
    if len(kinds := set(map(part_kind, inner))) > 1 and None not in kinds:  # as in Ann/train/1.jpg
        tree = {path: (folders[1], folders[0], *folders[2:]) for path, folders in tree.items() if folders}
    subfolders = _subfolders(tree)
    if parts := _named_parts(subfolders):
        return _read_parts(root, tree, parts)
    if groups := _unnamed_parts(subfolders):
        raise _unclear(root, groups)
    return Layout(_people(tree), [], [])


def _unwrapped(root: Path, tree: Tree) -> tuple[Path, Tree]:
    """Unpacking often wraps a folder in another."""
    if len(held := list(_subfolders(tree))) != 1:
        return root, tree
    if bare := [name for name in folders_in(root) if part_kind(name) and name not in held]:
        raise DataError(f"{root / bare[0]} holds no pictures.")
    inner = _inside(tree, held[0])
    below = _subfolders(inner)
    if not below or (_are_occasions(below) and not any(below.values())):  # one person, and their clips
        return root, tree
    if part_kind(held[0]) == PROBE and len(tree) > len(inner) + 1:  # the loose pictures may be its gallery
        raise _unclear(root, held)
    return _unwrapped(root / held[0], inner)


def _inside(tree: Tree, name: str) -> Tree:
    return {path: folders[1:] for path, folders in tree.items() if folders[:1] == (name,)}


def _subfolders(tree: Tree) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for folders in filter(None, tree.values()):
        found.setdefault(folders[0], set()).update(folders[1:2])
    return found


def _named_parts(subfolders: dict[str, set[str]]) -> dict[str, str]:
    """The folders that are named as parts, and their kinds."""
    parts = {name: kind for name, inner in subfolders.items() if (kind := part_kind(name, qualified=len(inner) > 1))}
    if any(not set(words_in(name)).intersection(_ALSO_NAMES) for name in parts):
        return parts
    nested = {name for name, inner in subfolders.items() if len(inner) > 1}
    flat_others = not any(inner for name, inner in subfolders.items() if name not in parts)
    return {name: kind for name, kind in parts.items() if part_kind(name) and name in nested and flat_others}


def _unnamed_parts(subfolders: dict[str, set[str]]) -> list[str]:
    """The folders whose subfolders look more like people than like one person's clips."""
    nested = [name for name, inner in subfolders.items() if inner]
    held = Counter(name for inner in subfolders.values() for name in inner)
    if not held or _are_occasions(held):
        return []
    if _are_occasions(nested) or all(map(_NUMBERED_PERSON.fullmatch, held)):
        return nested
    # People recur from part to part, and outnumber the parts. Clips are often numbered alike for everyone.
    recurring = [name for name, count in Counter(map(label_key, held.elements())).items() if count > 1]
    are_numbers = all(word.isdecimal() for name in held for word in words_in(name))
    if len(recurring) > len(nested) * (2 if are_numbers else 1):
        return nested
    flat = subfolders.keys() - nested
    return [] if are_numbers else [name for name in nested if len(subfolders[name] & flat) > 1]


def _are_occasions(names: Collection[str]) -> bool:
    return 2 * sum(any(map(_OCCASION.fullmatch, words_in(name))) for name in names) > len(names)


def _read_parts(root: Path, tree: Tree, parts: dict[str, str]) -> Layout:
    train, gallery, probes = ([name for name in parts if parts[name] == kind] for kind in (SOURCE, GALLERY, PROBE))
    if len(enrolling := gallery or train) != 1 or not probes:
        raise _unclear(root, parts)
    trees = {name: _inside(tree, name) for name in parts}
    for name, inner in trees.items():
        # Among the probes, a folder of strangers is rightly someone who is not in the gallery.
        held = {
            each: own for each, own in _subfolders(inner).items() if name not in probes or each.lower() != "unknown"
        }
        if nested := _named_parts(held):
            raise _unclear(root / name, nested)

    named = {label_key(folders[0]) for inner in trees.values() for folders in inner.values() if folders}
    # Loose training pictures are more often numbered than named.
    enrolled = _people(_with_named_photos(trees[enrolling[0]], named, take_all=bool(gallery)), GALLERY, enrolling[0])
    people, pictures = {label_key(picture.person) for picture in enrolled}, list(enrolled)
    for name in probes:
        placed = _with_named_photos(trees[name], people, take_all=False)
        unplaced = [path for path, folders in placed.items() if not folders]
        if unplaced and any(placed.values()) and not any(trees[name].values()):
            raise DataError(
                f"These probes are named after nobody in {enrolling[0]}. Move each into a folder named for its "
                f"person, as in {root / name / 'Ann'}.{first_few(unplaced)}"
            )
        pictures += _people(placed, tidy(name).lower() if probes[1:] else PROBE, name)
    training = [picture for name in train for picture in _people(trees[name], SOURCE, name)]
    if not people.intersection(label_key(picture.person) for picture in pictures if picture.is_probe):
        raise _unclear(root, parts, f", and nobody in {enrolling[0]} has a folder in {' or '.join(probes)}")

    notes = [f"In {root}, {enrolling[0]} is taken for the gallery, and {' and '.join(probes)} for the probes."]
    if respelt := respellings(picture.person for picture in pictures):
        notes.append("Each is taken for one person:" + first_few([f"'{a}' and '{b}'" for b, a in respelt.items()]))
    return Layout([p._replace(person=respelt.get(p.person, p.person)) for p in pictures], training, notes)


def _with_named_photos(tree: Tree, people: Collection[tuple[str, ...]], take_all: bool) -> Tree:
    """A loose `Ann.jpg` or `Ann_2.jpg` counts as in Ann's folder, if she is one of the `people`.

    With `take_all`, where there are no folders, any other picture is a person too.
    """
    take_all = take_all and not any(tree.values())

    def folder_of(stem: str) -> tuple[str, ...]:
        known = [name for name in (stem, _PICTURE_NUMBER.sub("", stem)) if label_key(name) in people]
        return (known[0],) if known else (stem,) if take_all else ()

    return {path: folders or folder_of(Path(path).stem) for path, folders in tree.items()}


def _people(tree: Tree, role: str = SOURCE, part: str = "") -> list[Picture]:
    pictures = [
        Picture(path, tidy(folders[0]), role, template=f"{part}/{folders[1]}".lstrip("/") if folders[1:] else "")
        for path, folders in tree.items()
        if folders
    ]
    require_one_spelling(pictures)
    return pictures


def _unclear(root: Path, names: Collection[str], detail: str = "") -> DataError:
    return DataError(
        f"These folders of {root} look like parts of a set, and not like people{detail}:{first_few(names)}\n"
        "Give one of them as the root, or move them out. Or arrange the pictures as gallery/<person>/ and "
        "probe/<person>/, with further probe sets as probe_NAME/. If each is one person, set target.layout=people "
        "(or source.layout=people)."
    )
