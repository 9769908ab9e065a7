"""fr-bench beside a plain OpenCV loop over YuNet and SFace, on frames of a poor camera that are made from LFW.

Usage: poor_camera.py [DATASET]. It needs FR_BENCH_DATA and FR_BENCH_MODELS. Only the default dataset,
lfw_colour, is written to results/; develop on lfw_colour_dev.
"""

import csv
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import onnx
from measure import write_rows

import fr_bench
from fr_bench.datasets.base import by_person
from fr_bench.evaluation.comparison import Tally, difference
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.experiment.reading import settled_listing
from fr_bench.pictures.detectors import detector_weights
from fr_bench.pictures.picture import EYE_DISTANCE, Detector, Picture
from fr_bench.storage.cache import Cache
from fr_bench.storage.runs import Run
from fr_bench.support.files import write_csv
from fr_bench.tables.formats import text_table

SIZES = (12, 16, 20, 24, 32, 40)
FRAMES_A_SIZE, CLIPS, FRAMES_A_CLIP = 50, 158, 4
NOISE, QUALITY = 3, 80
# Low, which is kindest to the loop: it takes the likeliest face.
LOOP_CONFIDENCE = 0.3
OURS = {
    "cosine": ("method=cosine", "source=none"),
    "recommended": ("method=recommended", "source=none"),
    "recommended, with a source": ("method=recommended", "source=lfw_colour_generic"),
}


def shoot(picture: Picture, size: float, shape: tuple[int, int], path: Path, generator) -> complex:
    """Put the photograph somewhere in a cluttered scene. It returns the point between the eyes."""
    frame = cv2.resize(generator.integers(40, 200, (9, 16, 3), np.uint8), shape, interpolation=cv2.INTER_CUBIC)
    for corners, colour in zip(
        generator.integers(shape, size=(30, 2, 2)), generator.integers(256, size=(30, 3)), strict=True
    ):
        cv2.rectangle(frame, *corners.tolist(), colour.tolist(), 2)
    photograph, (first, second) = cv2.imread(picture.path), np.array(picture.eyes).view(complex)
    side = round(len(photograph) * size * EYE_DISTANCE / abs(second - first))
    left, top = generator.integers(np.array(shape) - side)
    frame[top : top + side, left : left + side] = cv2.resize(photograph, (side, side), interpolation=cv2.INTER_AREA)
    noisy = frame + NOISE * generator.standard_normal(frame.shape, np.float32)
    cv2.imwrite(str(path), noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
    return complex(left, top) + (first + second) / 2 * side / len(photograph)


def opencv_loop(gallery: list[Picture], frames: list[Path], zoom: int, folder: Path) -> list[tuple[complex, str]]:
    """For each frame, the point between the eyes that it found, and whom it named."""
    model = onnx.load(fr_bench.experiments(features="sface")[0].pipeline.features.files()[0])
    del model.graph.input[1:]  # OpenCV refuses a quantised copy that lists its weights as inputs
    onnx.save(model, folder / "sface.onnx")
    recogniser = cv2.FaceRecognizerSF.create(str(folder / "sface.onnx"), "")
    detector = cv2.FaceDetectorYN.create(str(detector_weights(Detector())), "", (320, 320), LOOP_CONFIDENCE)

    def embed(path: str, zoom: int, central: bool) -> tuple[complex, np.ndarray | None]:
        pixels = cv2.resize(cv2.imread(path), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
        detector.setInputSize(pixels.shape[1::-1])
        if (faces := detector.detect(pixels)[1]) is None:
            return np.nan, None
        offsets = np.linalg.norm(faces[:, :2] + faces[:, 2:4] / 2 - len(pixels) / 2, axis=1)
        face = faces[offsets.argmin() if central else faces[:, 14].argmax()]
        vector = recogniser.feature(recogniser.alignCrop(pixels, face))[0]
        return complex(*(face[4:6] + face[6:8]) / 2 / zoom), vector / np.linalg.norm(vector)

    enrolled = np.array([embed(picture.path, 1, True)[1] for picture in gallery])
    found = (embed(str(frame), zoom, False) for frame in frames)
    return [(place, "" if vector is None else gallery[(enrolled @ vector).argmax()].person) for place, vector in found]


def ours(method: str, manifest: Path) -> tuple[np.ndarray, np.ndarray]:
    """Whether each probe was named rightly, and the point between the eyes in each probe picture."""
    settings = *OURS[method], "features=sface", "preprocess=native", "target=manifest"
    result = fr_bench.run(*settings, f"target.root={manifest}", f"output_dir={manifest.parent}/outputs")
    run = Run.open(Path(result.folder[0]))
    with (run.folder / "pictures.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["role"] == "probe"]
    eyes = [[float(row[f"{eye}_{axis}"] or "nan") for eye in ("left", "right") for axis in "xy"] for row in rows]
    return run.results().splits[0].ranks == 1, np.array(eyes).view(complex).mean(axis=1)


def with_interval(figure: Rate) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(*(100 * each for each in figure))


def percent(successes: np.ndarray, people: np.ndarray) -> str:
    return with_interval(rate(successes, people))


def main(folder: Path, name: str = "lfw_colour") -> None:
    generator, target = np.random.default_rng(0), fr_bench.experiments(target=name)[0].target
    people = list(by_person(settled_listing(target, "target", Cache()).pictures).values())
    gallery, later = [own[0] for own in people], [own[shot] for shot in (1, 2, 3) for own in people]

    def manifest(name: str, rows: list[tuple]) -> Path:
        listed = [(picture.path, picture.person, "gallery", "") for picture in gallery] + rows
        write_csv(folder / name, ["path", "person", "role", "template"], listed)
        return folder / name

    shown = later[: len(SIZES) * FRAMES_A_SIZE]
    sizes, truth = np.resize(SIZES, len(shown)), np.array([picture.person for picture in shown])
    frames = [folder / f"{index}.jpg" for index in range(len(shown))]
    places = np.array(
        [shoot(*each, (1280, 720), path, generator) for *each, path in zip(shown, sizes, frames, strict=True)]
    )
    listed = manifest("frames.csv", [(path, person, "probe", "") for path, person in zip(frames, truth, strict=True)])
    rows, tallies = [], []
    for label in ("OpenCV loop", "OpenCV loop, frames doubled", *OURS):
        if label.startswith("OpenCV"):
            seen, named = map(
                np.array, zip(*opencv_loop(gallery, frames, 2 if "," in label else 1, folder), strict=True)
            )
            right = named == truth
        else:
            right, seen = ours(label, listed)
        found = abs(seen - places) < sizes / 4
        tallies.append(Tally.of(right, truth, [np.array(frames, str)]))
        for size in (*SIZES, "all"):
            own = np.ones(len(sizes), bool) if size == "all" else sizes == size
            rows.append({"route": label, "size": size, "frames": int(own.sum())})
            rows[-1] |= {"found": percent(found[own], truth[own]), "rank1": percent(right[own], truth[own])}
            rows[-1] |= {"lead over the loop": ""}
        rows[-1] |= {"lead over the loop": with_interval(difference(tallies[-1], tallies[0]))}

    clips = []
    for clip, picture in enumerate(later[-CLIPS:]):
        for frame in range(FRAMES_A_CLIP):
            clips.append((folder / f"{clip}-{frame}.jpg", picture.person, "probe", str(clip)))
            shoot(picture, generator.uniform(12, 24), (160, 120), clips[-1][0], generator)
    pooled = []
    for method in OURS:
        alone, _ = ours(method, manifest("alone.csv", [(*row[:3], "") for row in clips]))
        together, _ = ours(method, manifest("together.csv", clips))
        owners = np.array([row[1] for row in clips])
        pooled.append({"method": method, "single frames": percent(alone, owners)})
        pooled[-1][f"templates of {FRAMES_A_CLIP}"] = percent(together, owners[::FRAMES_A_CLIP])
    print(text_table(rows), text_table(pooled), sep="\n\n")
    if name == "lfw_colour":
        write_rows("poor_camera", rows)
        write_rows("poor_camera_templates", pooled)


if __name__ == "__main__":
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
