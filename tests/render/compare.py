"""Compares the viewer's pictures of a frozen frame with a Mitsuba 3 path trace, by FLIP.

Exits with 1 if the traced picture's mean error over the container is above 0.10.
"""

import argparse
import io
import subprocess
import sys
from pathlib import Path

import flip_evaluator
import numpy as np
from PIL import Image, ImageDraw
from reference import Array, Data, Reference

SCENES = {"bunny": "bunny", "sphere": "sphere:0.8"}
MOMENT = "1.6"  # s into `shake`
LIMIT = 0.10


def run(*words: object) -> bytes:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE).stdout


def read_arrays(output: bytes) -> Data:
    stream, arrays = io.BytesIO(output), {}
    while line := stream.readline():
        name, kind, rows, columns = line.decode().split()
        values = np.frombuffer(stream.read(4 * int(rows) * int(columns)), kind)
        arrays[name] = values.reshape(int(rows), int(columns)).squeeze()
    return arrays


def displayed(radiance: Array) -> Array:
    """The tone curve of present.glsl, and sRGB."""
    x = 0.9 * np.clip(radiance, 0, 100)
    x = np.minimum(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1)
    return np.where(x > 0.0031308, 1.055 * x ** (1 / 2.4) - 0.055, 12.92 * x).astype("f4")


def flip(reference: Array, picture: Array) -> Array:
    errors, _, _ = flip_evaluator.evaluate(reference, picture, "LDR", applyMagma=False)
    return errors.squeeze()


def save_strip(path: Path, pictures: dict[str, Array]) -> None:
    strip = Image.fromarray((255 * np.hstack(list(pictures.values()))).round().astype("u1"))
    for place, label in enumerate(pictures):
        at = (6 + place * strip.width // len(pictures), 4)
        ImageDraw.Draw(strip).text(at, label, fill="white", stroke_width=1, stroke_fill="black")
    strip.save(path, optimize=True)


def compare(name: str, options: argparse.Namespace) -> float:
    """Returns the traced picture's mean error."""
    recording, size = options.out / f"{name}.slosh", options.size
    scene = ["--container", SCENES[name], "--particles", options.particles, "--motion", "shake"]
    run(options.bin / "slosh-sim", *scene, "--duration", MOMENT, "--record", recording)
    data = read_arrays(run(options.bin / "slosh-render-export", recording, size, MOMENT))
    radiance, outline = Reference(data, *map(int, size.split("x"))).render(options.samples)
    reference = displayed(radiance)

    pictures, means = {"Mitsuba 3": reference}, {}
    for optics in ("traced", "fast"):
        path = options.out / f"{name}-{optics}.png"
        view = ["--at", MOMENT, "--window", size, "--optics", optics]
        run(options.bin / "slosh-client", recording, *view, "--screenshot", path)
        picture = np.asarray(Image.open(path).convert("RGB"), "f4") / 255
        errors = flip(reference, picture)
        means[optics] = errors[outline].mean()
        pictures[f"{optics}: FLIP {means[optics]:.3f}"] = picture
        print(
            f"{name} {optics}: {means[optics]:.3f} over the container, {errors.mean():.3f} in all"
        )
    save_strip(options.out / f"mitsuba-{name}.png", pictures)
    return float(means["traced"])


def main() -> int:
    root = Path(__file__).parents[2]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=root / "build" / "bin")
    parser.add_argument("--out", type=Path, default=root / "build" / "compare")
    parser.add_argument("--size", default="320x240")
    parser.add_argument("--samples", type=int, default=512, help="Mitsuba's, for each pixel")
    parser.add_argument("--particles", type=int, default=20000)
    parser.add_argument("--scene", choices=SCENES, action="append")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    return int(max(compare(name, options) for name in options.scene or SCENES) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
