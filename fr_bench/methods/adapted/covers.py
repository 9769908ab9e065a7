"""Random things in front of a face. Places and lengths are in eye distances, from between the eyes."""

import cv2
import numpy as np

from fr_bench.pictures.align import frame_eyes
from fr_bench.pictures.picture import Frame
from fr_bench.support.arrays import Array

GLASSES_SHARE, MASK_SHARE = 0.4, 0.1


def covered(face: Array, frame: Frame, generator: np.random.Generator) -> Array:
    """An 8-bit face behind sunglasses, a mask, or a patch anywhere, of any colour and texture."""
    uniform, kind = generator.uniform, generator.random()
    colour = uniform(0, 255) + generator.normal(0, uniform(0, 60), 3)
    roughness, opacity = 120 * uniform() ** 2, 1.0
    if kind < GLASSES_SHARE:
        height, lens = uniform(-0.03, 0.12), uniform((0.35, 0.22), (0.58, 0.42))
        outlines = [_outline(complex(side, height), lens, 0, generator) for side in (-0.52, 0.52)]
        outlines.append(_outline(complex(0, height - 0.08), uniform((0.9, 0.03), (1, 0.25)), 0, generator))
        colour, roughness, opacity = colour * (0.25 if uniform() < 0.8 else 1), roughness / 3, min(1, uniform(0.7, 1.5))
    elif kind < GLASSES_SHARE + MASK_SHARE:
        outlines = [_outline(1j * uniform(1.1, 1.4), uniform((0.8, 0.6), (1.2, 0.9)), 0.1, generator)]
    else:
        outlines = [_outline(complex(*uniform((-1.1, -0.9), (1.1, 1.4))), uniform(0.3, 1, 2), 0.5, generator)]

    first, second = np.array(frame_eyes(frame), float).view(complex)
    region = np.zeros(face.shape[:2], np.uint8)
    for outline in outlines:
        points = ((first + second) / 2 + outline * (second - first)).view(float).reshape(-1, 2)
        cv2.fillPoly(region, [points.astype(np.int32)], [255], cv2.LINE_AA)
    weights = region * np.float32(opacity / 255)
    return cv2.blendLinear(_texture(colour, roughness, frame, generator), face, weights, 1 - weights)


def _outline(centre: complex, radii: Array, tilt: float, generator: np.random.Generator) -> Array:
    """Points x + iy round anything from an oval to a rectangle."""
    circle = np.exp(2j * np.pi * np.arange(24) / 24).view(float).reshape(-1, 2)
    shape = np.sign(circle) * np.abs(circle) ** generator.uniform(0, 1.2) * radii
    return centre + shape.view(complex).ravel() * np.exp(1j * generator.normal(0, tilt))


def _texture(colour: Array, roughness: float, frame: Frame, generator: np.random.Generator) -> Array:
    cells = int(2 ** generator.uniform(1, 5))
    pattern = generator.normal(0, roughness, (cells, cells, generator.choice([1, 3])))
    edges = int(generator.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))
    return cv2.resize(
        (colour + pattern).clip(0, 255).astype(np.uint8), (frame.width, frame.height), interpolation=edges
    )
