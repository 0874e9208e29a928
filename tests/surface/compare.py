"""Compares the surface's speed with splashsurf's, and the frames' size with Draco's, on one core.

Needs `pip install pysplashsurf==0.14.1.0 DracoPy meshio`, and a build with its tests.
"""

import argparse
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import mean

os.environ["RAYON_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))

import DracoPy  # noqa: E402
import meshio  # noqa: E402
import pysplashsurf  # noqa: E402
import slosh_messages as wire  # noqa: E402

SCENES = {
    "bunny": "--particles 20000 --motion shake --duration 4",
    "dam": "--container box:1.6x1.0x0.6 --block 0.6x0.6x0.6 --spacing 0.02 --duration 2",
}
RATE = 20
SAMPLES = 8  # frames that the peers are given, spread over the run


def output(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, stderr=subprocess.DEVNULL)


def splashsurf_seconds(file: Path, spacing: float, cell: float) -> float:
    """The quickest of its modes, with the solver's support of two spacings."""
    particles = meshio.read(file).points.astype("float32", order="C")
    times = []
    for subdomains, threaded in product((False, True), repeat=2):
        began = time.perf_counter()
        # In release 0.14 the lengths are in particle radii, though its help says otherwise.
        result = pysplashsurf.reconstruct_surface(
            particles,
            particle_radius=spacing / 2,
            smoothing_length=2,
            cube_size=2 * cell / spacing,
            multi_threading=threaded,
            subdomain_grid=subdomains,
            subdomain_grid_auto_disable=False,
        )
        times.append(time.perf_counter() - began)
        if not math.isclose(result.grid.cell_size, cell, rel_tol=1e-3):
            sys.exit(f"splashsurf took cells of {result.grid.cell_size} m, not {cell} m")
    return min(times)


def draco_bytes(obj: Path, step: float) -> int:
    """Without normals, and with the most bits whose step is still no finer than ours."""
    mesh = meshio.read(obj)
    extent = (mesh.points.max(axis=0) - mesh.points.min(axis=0)).max()
    bits = math.floor(math.log2(extent / step + 1))
    faces = mesh.cells_dict["triangle"]
    return len(DracoPy.encode(mesh.points, faces, quantization_bits=bits, compression_level=10))


def compare(scene: str, programs: Path, folder: Path) -> None:
    recording, obj = folder / "run.slosh", folder / "plain.obj"
    flags = f"{SCENES[scene]} --backend cpu --threads 1 --rate {RATE} --summary --export-particles"
    files = "--record", recording, "--export", folder
    summary = json.loads(output(programs / "slosh-sim", *flags.split(), *files))
    codec = json.loads(output(programs / "slosh-codec-bench", recording))
    (_, container), *frames = wire.recorded_messages(recording.read_bytes())
    (cell,) = struct.unpack_from("<f", wire.sections(container)[b"WALL"], 12)

    peer_seconds, peer_bytes, whole_bytes, surface_bytes = [], [], [], []
    for number in range(len(frames) - 1, 0, -len(frames) // SAMPLES):
        moment, frame = frames[number]
        particles = folder / f"particles_{number + 1:05}.vtk"
        peer_seconds.append(splashsurf_seconds(particles, summary["spacing_m"], cell))
        obj.write_text(output(programs / "frame_to_obj", recording, moment + 1e-6, "--plain"))
        parts = wire.sections(frame)
        peer_bytes.append(draco_bytes(obj, cell / 2 ** parts[b"LATT"][0]))
        whole_bytes.append(len(frame))
        surface_bytes.append(len(frame) - len(parts.get(b"DROP", b"")))

    field_ms = 1e3 * summary["surface_wall_s"] / summary["frames"]
    ours_ms, peer_ms = field_ms + codec["plain_mesh_ms"], 1e3 * mean(peer_seconds)
    whole, surface, draco = mean(whole_bytes), mean(surface_bytes), mean(peer_bytes)
    print(f"{scene}: {summary['particles']} particles, cells of {cell:.4f} m")
    print(f"  particles to mesh: {ours_ms:.1f} ms, of which the field {field_ms:.1f} ms")
    print(f"  splashsurf:        {peer_ms:.1f} ms, {peer_ms / ours_ms:.1f} times as long")
    print(f"  Draco:             {draco:.0f} bytes")
    print(f"  frame:             {surface:.0f} bytes, {surface / draco:.2f} of that")
    print(f"  with droplets:     {whole:.0f} bytes, {whole / draco:.2f} of that")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", choices=SCENES, action="append", help="default: all")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the built programs")
    arguments = parser.parse_args()
    for scene in arguments.scene or SCENES:
        with tempfile.TemporaryDirectory() as folder:
            compare(scene, arguments.bin, Path(folder))


if __name__ == "__main__":
    main()
