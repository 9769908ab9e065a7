"""Run cas→feret, feret→cas and lfw→scface at their true counts, on trees built from open faces.

It tests the loaders and the runner at full size. Its figures say nothing about the licensed databases.
Usage: FR_BENCH_DATA=... python scripts/rehearse_licensed.py SCRATCH_FOLDER
"""

import os
import sys
from pathlib import Path

import numpy as np

from fr_bench.cli.main import main
from fr_bench.datasets.base import by_person
from fr_bench.datasets.lfw import LFW
from fr_bench.datasets.muct import MUCT
from fr_bench.pictures.load import load_faces
from fr_bench.pictures.picture import STANDARD_EYES, Frame

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import trees


class OpenStudio(trees.Studio):
    eyes = np.reshape(STANDARD_EYES, (2, 2))

    def __init__(self, people: list, scale: float) -> None:
        super().__init__(scale)
        self.faces = [load_faces(own[:10], Frame()).faces for own in people]

    def face(self, person: int, generator: np.random.Generator) -> np.ndarray:
        return generator.choice(self.faces[person % 2000 % len(self.faces)])


scratch = Path(sys.argv[1])
lfw = [own for own in by_person(LFW().everything()).values() if len(own) > 1]
everyone_else = [own for own in by_person(LFW().everything()).values() if len(own) == 1]
probes = {"Accessory": 2285, "Aging": 66, "Background": 553, "Distance": 275, "Expression": 1570, "Lighting": 2243}
trees.cas(scratch / "cas", OpenStudio(lfw[:1040], 1), 1040, 300, probes)
trees.feret(scratch / "feret", OpenStudio((lfw[1040:] + everyone_else)[:994], 0.5), 994, 992, 736, 228)
trees.scface(scratch / "scface", OpenStudio(list(by_person(MUCT().everything()).values())[:130], 1))
(scratch / "lfw").symlink_to(LFW().location())

os.environ["FR_BENCH_DATA"] = str(scratch)
runs = [
    "method=edfl source=cas target=feret",
    "method=edfl source=feret target=cas",
    "method=adasda source=lfw target=scface",
]
sys.exit(max(main([*run.split(), f"output_dir={scratch / 'outputs'}"]) for run in runs))
