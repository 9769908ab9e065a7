"""The shape of the package itself."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

import fr_bench
from fr_bench.settings import Component

PACKAGE = Path(fr_bench.__file__).parent
# Each may import only those before it.
STAGES = [
    *(
        "errors",
        "support",
        "settings",
        "numerics",
        "faces",
        "pictures",
        "datasets",
        "features",
        "methods",
        "recogniser",
    ),
    *("evaluation", "storage", "experiment", "config", "launch", "tables", "report", "testing", "api", "cli"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from [node.module] if isinstance(node, ast.ImportFrom) else (alias.name for alias in node.names)


@pytest.mark.parametrize("stage", STAGES)
def test_imports_point_one_way_and_one_stage_knows_hydra(stage):
    paths = [*PACKAGE.glob(f"{stage}.py"), *(PACKAGE / stage).rglob("*.py")]
    names = [name.split(".") for path in paths for name in imports(path)]
    assert {name[1] for name in names if name[0] == "fr_bench" and name[1:]} <= set(STAGES[: STAGES.index(stage) + 1])
    assert any(name[0] in ("hydra", "omegaconf") for name in names) == (stage == "config")


def test_every_part_of_the_package_is_a_stage():
    assert {module.name for module in pkgutil.iter_modules([PACKAGE])} == {*STAGES, "__main__"}


def test_every_component_documents_its_parameters_and_no_others():
    for module in pkgutil.walk_packages([str(PACKAGE)], "fr_bench."):
        if not module.name.endswith(("__main__", "occlusion_cnn.network", ".training", ".torch_graph")):
            importlib.import_module(module.name)
    kinds = [Component]
    for kind in kinds:
        kinds += [each for each in kind.__subclasses__() if each.__module__.startswith("fr_bench.")]
        listed = inspect.cleandoc(kind.__doc__).partition("Parameters:")[2].partition("Attributes:")[0]
        names = {line.split(":")[0].strip() for line in listed.splitlines() if line[4:5].strip()}
        assert names == inspect.signature(kind).parameters.keys(), kind
    assert len(kinds) > 60
