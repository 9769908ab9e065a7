"""CACD-VS (Chen, Chen and Hsu, 2014): 4,000 pairs, whose file names are their only annotation."""

from dataclasses import dataclass

from fr_bench.datasets.base import Dataset, Listing
from fr_bench.datasets.folders import files_by_stem, names_in, stem
from fr_bench.datasets.lfw import FACE_BOX
from fr_bench.datasets.pairs import Pair, pair_pictures
from fr_bench.pictures.picture import Picture

PAIRS = 4000
PAIRS_PER_FOLD = 400


@dataclass(kw_only=True)
class CACD(Dataset):
    """The pictures are 250 pixels a side, like LFW's, and get LFW's central crop."""

    database = "cacd"
    how_to_get = "Get CACD_VS.tar from bcsiriuschen.github.io/CARC."
    expected = {"pictures": 2 * PAIRS}
    uses = ("pairs",)

    def everything(self) -> list[Picture]:
        folder = self.find("0000_0.jpg", lambda folder: "0000_0" in map(stem, names_in(folder, folders=False)))
        paths = files_by_stem(folder)
        # The leading number names a pair, not a person. So a label is shared only within a same-person pair.
        return [
            Picture(
                paths.get(name, f"{folder}/{name}.jpg"), name[:4] if _same(pair) else name, box=FACE_BOX, standard=True
            )
            for pair in range(PAIRS)
            for name in (f"{pair:04d}_0", f"{pair:04d}_1")
        ]

    def as_pairs(self) -> Listing:
        pictures = self.everything()
        pairs = (
            Pair(n // PAIRS_PER_FOLD + 1, _same(n), [pictures[2 * n]], [pictures[2 * n + 1]]) for n in range(PAIRS)
        )
        return Listing(pair_pictures(pairs), ["CACD-VS names nobody, so shared people cannot be ruled out."])


def _same(pair: int) -> bool:
    return pair % PAIRS_PER_FOLD < PAIRS_PER_FOLD // 2
