"""Small problems and pictures that several test files share."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.linalg import subspace_angles

from fr_bench.datasets.orl import Demo
from fr_bench.faces import Faces
from fr_bench.pictures.sources import pixels_of, read_bytes


def clusters(seed, people=6, each=4, dimensions=12, low=None):
    """Faces whose people form loose clusters. `low` is the size of a second, coarser view."""
    generator = np.random.default_rng(seed)
    labels = np.repeat(np.arange(people), each)
    samples = 2 * generator.normal(size=(people, dimensions))[labels] + generator.normal(size=(len(labels), dimensions))
    coarse = low and samples @ np.random.default_rng(99).normal(size=(dimensions, low)) / 3
    return Faces(samples, labels, None if low is None else coarse + 0.3 * generator.normal(size=coarse.shape))


def assert_same_span(first, second, tolerance=1e-6):
    assert first.shape == second.shape
    assert subspace_angles(first, second).max() < tolerance


@cache
def demo_pixels():
    """(40, 10, 112, 92)"""
    pictures = Demo().as_source().pictures + Demo().as_target().pictures
    return np.stack([pixels_of(p, read_bytes(p.path)) for p in pictures]).reshape(40, 10, 112, 92)


def save(pixels, path, **options):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)
    return path


def write_orl(root, people=range(40)):
    for person in people:
        for index, pixels in enumerate(demo_pixels()[person]):
            save(pixels, Path(root) / f"s{person + 1}" / f"{index + 1}.pgm")
    return Path(root)
