"""How time and memory grow: `growth.py SIZE[,SIZE] [METHOD ...]`, with sizes demo, paper, large and gallery.

Each is a cold run from the command line. `fit_s` and `score_s` are the estimator's own calls, which is what a Python
program pays. It needs FR_BENCH_DATA, and adds its rows to growth.csv.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measure import RESULTS, measure, write_rows

from fr_bench.cli.catalogue import Catalogue
from fr_bench.datasets.manifest import manifest_text
from fr_bench.datasets.muct import MUCT
from fr_bench.threads import usable_cores

# Source, gallery and probes: 200, 20, 180; 1,200, 158, 1,422; 12,000, 276, 3,479; 1,200, 100,000, 10,000.
SIZES = {
    "demo": "",
    "paper": "source=lfw_generic target=lfw",
    "large": "source=lfw source.min_pictures=1 source.pictures=40 source.probe_size=null target=muct",
    "gallery": "source=lfw_generic target=manifest",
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


def timed_run(method: str, settings: list[str]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("fr-bench"), f"method={method}", *settings, f"output_dir={folder}"]
        measured = measure(command, FR_BENCH_CACHE=f"{folder}/.cache")
        metrics = next((pd.read_csv(path).iloc[0] for path in Path(folder).glob("*/metrics.csv")), {})
    return {
        **{"threads": usable_cores(), "command_s": f"{measured.seconds:.1f}"},
        **{f"{step}_s": metrics.get(f"{step}_seconds", "") for step in ("fit", "score")},
        "peak_mb": round(measured.peak_mb),
        "error": measured.output.partition("error: ")[2].partition(". ")[0] or "failed" * bool(measured.status),
    }


def add_row(row: dict) -> None:
    path = RESULTS / "growth.csv"
    rows = pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records") if path.exists() else []
    by_job = {(each["method"], list(SIZES).index(each["size"])): each for each in [*rows, row]}
    write_rows("growth", [by_job[job] for job in sorted(by_job)])
    print(*row.values(), flush=True)


for size in sys.argv[1].split(","):
    with tempfile.TemporaryDirectory() as scratch:
        settings = SIZES[size].split()
        if size == "gallery":
            huge_gallery(Path(scratch, "huge.csv"))
            settings.append(f"target.root={scratch}/huge.csv")
        for method in sys.argv[2:] or sorted(Catalogue().files("method").keys() - {"occlusion_cnn"}):
            add_row({"method": method, "size": size, **timed_run(method, settings)})
