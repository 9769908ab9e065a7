"""How time and memory grow: `growth.py SIZE[,SIZE] [METHOD ...]`, with sizes demo, paper, large and gallery.

Each is a cold run from the command line. It needs FR_BENCH_DATA, and adds its rows to growth.csv.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import RESULTS, measure, write_rows

from fr_bench.cli.catalogue import Catalogue
from fr_bench.datasets.manifest import manifest_text
from fr_bench.datasets.muct import MUCT

SIZES = {
    "demo": [],  # 200 source, 20 gallery, 180 probes
    "paper": ["source=lfw_generic", "target=lfw"],  # 1,200, 158, 1,422
    "large": [
        "source=lfw",
        "source.min_pictures=1",
        "source.pictures=40",
        "source.probe_size=null",
        "target=muct",
    ],  # 12,000, 276, 3,479
    "gallery": ["source=lfw_generic", "target=manifest"],  # 1,200, 100,000, 10,000
}


def huge_gallery(path: Path) -> None:
    """Real faces, each cut in several ways that count as different people. Only the sizes mean anything."""
    pictures, generator = MUCT().everything(), np.random.default_rng(0)

    def cuts(among: list, count: int, role: str) -> list:
        chosen = (among[index % len(among)] for index in range(count))
        return [
            each._replace(
                person=f"p{index}", role=role, eyes=tuple((each.eyes + generator.normal(0, 1.5, 4)).round(1).tolist())
            )
            for index, each in enumerate(chosen)
        ]

    path.write_text(manifest_text(cuts(pictures[::2], 100_000, "gallery") + cuts(pictures[1::2], 10_000, "probe")))


path = RESULTS / "growth.csv"
rows = {(row["size"], row["method"]): row for row in pd.read_csv(path).to_dict("records")} if path.exists() else {}
for size in sys.argv[1].split(","):
    with tempfile.TemporaryDirectory() as folder:
        settings = [*SIZES[size], f"output_dir={folder}/outputs"]
        if size == "gallery":
            huge_gallery(Path(folder, "huge.csv"))
            settings.append(f"target.root={folder}/huge.csv")
        for method in sys.argv[2:] or sorted(Catalogue().files("method").keys() - {"occlusion_cnn"}):
            command = [Path(sys.executable).with_name("fr-bench"), f"method={method}", *settings]
            measured = measure(command, FR_BENCH_CACHE=f"{folder}/cache")
            shutil.rmtree(f"{folder}/cache", ignore_errors=True)
            row = {
                "size": size,
                "method": method,
                "seconds": round(measured.seconds, 1),
                "peak_mb": round(measured.peak_mb),
            }
            rows[size, method] = row | {"finished": measured.status == 0}
            print(rows[size, method], measured.output[-300:] if measured.status else "", flush=True)
            write_rows("growth", list(rows.values()))
