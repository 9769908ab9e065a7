"""Finding pretrained weights, and the optional libraries that run them."""

import os
from importlib import import_module
from pathlib import Path
from types import ModuleType

from fr_bench.errors import MissingWeightsError

DLIB_MODELS = "Unpack it from dlib's own model files, github.com/davisking/dlib-models"
# Hub files whose names alone tell which they are, so that they may lie loose in the models folder.
_KNOWN_BY_NAME = {
    ("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx"),
    ("opencv/face_recognition_sface", "face_recognition_sface_2021dec.onnx"),
}


def optional_library(name: str, extra: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError as error:
        raise MissingWeightsError(
            f'This needs {name}. In the checkout, run: pip install ".[{extra}]"', f"the {extra} extra"
        ) from error


def models_folder(chosen: str | os.PathLike[str] | None) -> Path | None:
    folder = chosen or os.environ.get("FR_BENCH_MODELS")
    return Path(folder).expanduser().absolute() if folder else None


def local_weights(name: str, chosen: str | os.PathLike[str] | None, how_to_get: str) -> Path:
    folder = models_folder(chosen)
    if folder is None or not (folder / name).is_file():
        where = f"are not in {folder}" if folder else "have no folder, since FR_BENCH_MODELS is not set"
        raise MissingWeightsError(
            f"The weights {name} {where}. {how_to_get}, into the folder FR_BENCH_MODELS names.", name
        )
    return folder / name


def hub_weights(repository: str, name: str, chosen: str | os.PathLike[str] | None = None) -> Path:
    """The file in the models folder if it is there, or else from Hugging Face, which is asked only once."""
    local = name if (repository, name) in _KNOWN_BY_NAME else f"{repository}/{name}"
    if (folder := models_folder(chosen)) and (folder / local).is_file():
        return folder / local

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(repository, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))
    except Exception as error:  # the hub's client raises errors of many kinds
        raise MissingWeightsError(
            f"The weights {name} could not be downloaded from huggingface.co/{repository} ({type(error).__name__}). "
            f"Put the file into the folder that FR_BENCH_MODELS names, as {local}.",
            repository,
        ) from error
