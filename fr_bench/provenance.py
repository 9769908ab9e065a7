"""What a figure was computed with."""

import os
import platform
from datetime import UTC, datetime
from typing import Any

from fr_bench import __version__
from fr_bench.fingerprint import code_fingerprint, library_versions
from fr_bench.threads import usable_cores


def versions() -> dict[str, str]:
    return {"fr-bench": __version__, "python": platform.python_version(), **library_versions()}


def environment() -> dict[str, Any]:
    return {
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": versions(),
        "code": code_fingerprint(),
        "machine": {"system": platform.system(), "cpu": platform.machine(), "cores": os.cpu_count()},
        "threads": usable_cores(),
    }
