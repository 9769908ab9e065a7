"""CAS-PEAL-R1, by its own evaluation lists."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fr_bench.datasets.base import Listing
from fr_bench.datasets.eyes import Annotated, read_eye_file
from fr_bench.datasets.folders import child, files_by_stem, stem
from fr_bench.datasets.lists import read_lines
from fr_bench.pictures.picture import GALLERY, SOURCE, Four, Picture

_LISTS = {
    SOURCE: ("Training Set", "Training Set.txt"),
    GALLERY: ("Gallery", "Gallery.txt"),
    **{
        name: ("Probe Sets", f"Probe Set_{name.title()}.txt")
        for name in ("accessory", "expression", "background", "distance", "lighting")
    },
}


@dataclass(kw_only=True)
class CASPEAL(Annotated):
    """The source is the training list. The target is the gallery and the probe sets that the EDFL paper uses."""

    database = "cas"
    how_to_get = "Sign the release agreement of the JDL laboratory, www.jdl.ac.cn/peal."
    expected = {
        **{SOURCE: 1200, GALLERY: 1040, "accessory": 2285, "expression": 1570},
        **{"background": 553, "distance": 275, "lighting": 2243},
    }

    def everything(self) -> list[Picture]:
        return list({p.path: p._replace(role=SOURCE) for p in self._listed(list(_LISTS)).pictures}.values())

    def as_source(self) -> Listing:
        return self._listed([SOURCE])

    def as_target(self) -> Listing:
        return self._listed([role for role in _LISTS if role != SOURCE])

    def _listed(self, roles: list[str]) -> Listing:
        lists = self.find_path("Evaluation Prototype")

        @cache
        def index(folder: str) -> tuple[dict[str, str], dict[str, Four]]:
            found = child(lists.parent, *folder.split("/"))
            points = found and child(found, "FaceFP_2.txt")
            return files_by_stem(found), read_eye_file(points) if points else {}

        pictures = []
        for role in roles:
            for line in read_lines(child(lists, *_LISTS[role]) or Path(lists, *_LISTS[role])):
                folder, _, name = line.text.rpartition("/")
                person = [*name.split("_"), ""][1]
                if not person.isdecimal():
                    raise line.error(r"a path like FRONTAL\Normal\MY_000064_IEU+00_...")
                files, eyes = index(folder)
                path = files.get(stem(name), f"{lists.parent}/{line.text}.tif")
                pictures.append(Picture(path, person, role, eyes.get(stem(name))))
        return Listing(pictures, self.count_notes(Counter(picture.role for picture in pictures)))
