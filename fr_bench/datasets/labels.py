"""The names that users give to people, and to the parts of a set."""

import re
import unicodedata
from collections.abc import Iterable

from fr_bench.datasets.folders import one_form
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.picture import GALLERY, PROBE, SOURCE, Picture

_PART_WORDS = {
    SOURCE: re.compile("train(ing)?|source"),
    GALLERY: re.compile("galler(y|ies)|enroll?(ed|ment)?|known|references?|registered|watchlist"),
    PROBE: re.compile("probes?|quer(y|ies)|test(s|ing)?|val(id|idation)?|dev|eval(uation)?|unknowns?|holdout"),
}
_FILLER = re.compile("(data)?sets?|data|split|images?|imgs?|faces?|pictures?|pics|photos?|people|persons|dir|folder")


def tidy(label: object) -> str:
    """Labels that look the same are the same."""
    return " ".join(one_form(label).split())


def label_key(label: str) -> tuple[str, ...]:
    """What is left without letter case, Unicode form, spaces, underscores, leading zeros and a float's `.0`."""
    visible = "".join(letter for letter in label if unicodedata.category(letter) != "Cf")
    plain = unicodedata.normalize("NFKC", visible).casefold().removesuffix(".0")
    return tuple(piece.lstrip("0") for piece in re.findall(r"[0-9]+|[^\s_]", plain))


def respellings(labels: Iterable[str]) -> dict[str, str]:
    """Each label that is another spelling of an earlier one, and that earlier one."""
    first: dict[tuple[str, ...], str] = {}
    earliest = {label: first.setdefault(label_key(label), label) for label in dict.fromkeys(labels)}
    return {label: other for label, other in earliest.items() if label != other}


def require_one_spelling(pictures: Iterable[Picture]) -> None:
    examples = {picture.person: picture.name for picture in pictures}
    if clashes := respellings(examples):
        raise DataError(
            "These names may be one person or two. Use one spelling, or distinct names."
            + bullet_list(f"'{a}' ({examples[a]}) and '{b}' ({examples[b]})" for b, a in clashes.items())
        )


def words_in(name: str) -> list[str]:
    """`testSet_2` has the words test, set and 2."""
    return re.findall(r"[0-9]+|[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def part_kind(name: str, qualified: bool = False) -> str | None:
    """The role that a name such as `train` or `known_faces` suggests. A `qualified` one, as `probe_2`, may say more."""
    words = [re.sub("(?<=.)(set|data)$", "", word) for word in words_in(name) if not _FILLER.fullmatch(word)]
    if len(words) > 1 and not qualified:
        return None
    return next((kind for kind, pattern in _PART_WORDS.items() if any(map(pattern.fullmatch, words))), None)
