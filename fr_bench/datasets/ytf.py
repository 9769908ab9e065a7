"""YouTube Faces (Wolf, Hassner and Maoz, 2011): 5,000 pairs of videos."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from fr_bench.datasets.base import Dataset, Listing
from fr_bench.datasets.folders import child, find_folder, natural_key
from fr_bench.datasets.lists import numbers, read_lines
from fr_bench.datasets.pairs import Pair, pair_pictures
from fr_bench.errors import DataError
from fr_bench.pictures.picture import Picture
from fr_bench.settings import Count, Location

# LFW shows a detector's box enlarged 2.2 times in 250 pixels, and the standard crop is 128 of them.
_CROP_PER_BOX = 2.2 * 128 / 250


@dataclass(kw_only=True)
class YouTubeFaces(Dataset):
    """Each video gives evenly spaced frames, cut round their face boxes.

    Parameters:
        frames: The most of one video.
        pairs_file: The pair list; by default splits.txt, or else meta_and_splits.mat.
    """

    database = "ytf"
    how_to_get = "Fill in the form at www.cs.tau.ac.il/~wolf/ytfaces for YouTubeFaces.tar.gz."
    expected = {"pairs": 5000}
    uses = ("pairs",)

    frames: Count = 100
    pairs_file: Location | None = None

    def everything(self) -> list[Picture]:
        return list({picture.path: picture for picture in self.as_pairs().pictures}.values())

    def as_pairs(self) -> Listing:
        folder = self.find_named("frame_images_DB")

        @cache
        def videos(person: str) -> dict[str, list[Picture]]:
            return self._videos(folder, person)

        def frames(video: str) -> list[Picture]:
            person = video.partition("/")[0]
            if video not in videos(person):
                raise DataError(f"The pair list names the video {video}, but {folder} has no face boxes for it.")
            return videos(person)[video]

        pairs = [Pair(fold, same, frames(first), frames(second)) for fold, same, first, second in self._splits()]
        return Listing(pair_pictures(pairs), self.count_notes({"pairs": len(pairs)}))

    def _videos(self, folder: Path, person: str) -> dict[str, list[Picture]]:
        videos: dict[str, list[Picture]] = {}
        for line in read_lines(folder / f"{person}.labeled_faces.txt"):
            name, *fields = line.text.split(",")
            x, y, width, height = numbers(line, fields[1:5], "a path, 0, the box's centre, its width and its height")
            half = _CROP_PER_BOX * max(width, height) / 2
            picture = Picture(f"{folder}/{name}", person, box=(x - half, y - half, x + half, y + half))
            videos.setdefault(name.rpartition("/")[0], []).append(picture)
        for video, own in videos.items():
            own.sort(key=lambda picture: natural_key(picture.path))
            videos[video] = [own[round(i)] for i in np.linspace(0, len(own) - 1, min(self.frames, len(own)))]
        return videos

    def _splits(self) -> Iterator[tuple[int, bool, str, str]]:
        folder = find_folder(self.location(), lambda folder: child(folder, "splits.txt"), depth=2)
        path = Path(self.pairs_file).expanduser() if self.pairs_file else folder and child(folder, "splits.txt")
        if not path:
            yield from _matlab_splits(self.find_path("meta_data", "meta_and_splits.mat"))
            return
        for index, line in enumerate(read_lines(path)):
            # The corrected list gives its flag in a sixth field.
            fields = line.fields(lambda cells: len(cells) in (5, 6) and cells[0].isdecimal())
            if fields and fields[-1] in ("0", "1"):
                yield int(fields[0]), fields[-1] == "1", fields[2], fields[3]
            elif index:
                raise line.error("split, pair, first video, second video, 0 or 1")


def _matlab_splits(path: Path) -> list[tuple[int, bool, str, str]]:
    from scipy.io import loadmat

    try:
        stored = loadmat(path, variable_names=("Splits", "video_names"))
        names = [str(name.item()).replace("\\", "/") for name in stored["video_names"].ravel()]
        folds = enumerate(stored["Splits"].astype(int).transpose(2, 0, 1).tolist(), start=1)
        return [(fold, bool(same), names[a - 1], names[b - 1]) for fold, pairs in folds for a, b, same in pairs]
    except Exception as error:  # the reader raises errors of many kinds on damaged data
        raise DataError(f"Cannot read Splits and video_names from {path}: {error!r}. Unpack it again.") from error
