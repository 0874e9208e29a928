"""Times the set-up of a mesh of over a million triangles beside that of the bunny.

usage: benchmark_setup.py [SLOSH_SIM]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parents[2]
BUNNY_VERTICES = 14002
CUTS = 6  # along each edge: 28,000 triangles become 1,008,000
RUNS = 3


def bunny_triangles() -> NDArray[np.float32]:
    body = (ROOT / "server/container/assets/bunny.ply").read_bytes().split(b"end_header\n")[1]
    vertices = np.frombuffer(body, "<f4", 3 * BUNNY_VERTICES).reshape(-1, 3)
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<u2", 3)], offset=vertices.nbytes)
    return np.asarray(vertices[faces["corners"]])


def write_dense_stl(path: Path) -> None:
    upright = [[(i, j), (i + 1, j), (i, j + 1)] for i in range(CUTS) for j in range(CUTS - i)]
    between = [[b, (b[0], c[1]), c] for _, b, c in upright if b[0] + c[1] <= CUTS]
    weights = np.array([[(CUTS - i - j, i, j) for i, j in t] for t in upright + between]) / CUTS
    corners = np.einsum("pkc,tcx->tpkx", weights, bunny_triangles()).reshape(-1, 9)
    records = np.zeros(len(corners), [("normal", "<f4", 3), ("corners", "<f4", 9), ("", "<u2")])
    records["corners"] = corners
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def setup_seconds(sim: str, container: str) -> float:
    command = [sim, "--container", container, "--backend", "cpu", "--duration", "0.01", "--summary"]
    done = subprocess.run(command, capture_output=True, check=True)
    return float(json.loads(done.stdout)["setup_wall_s"])


def main(sim: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        dense = Path(folder) / "dense.stl"
        write_dense_stl(dense)
        runs = [(setup_seconds(sim, "bunny"), setup_seconds(sim, str(dense))) for _ in range(RUNS)]
    bunny, million = np.min(runs, axis=0)
    print(f"bunny {bunny:.2f} s; a million triangles, reading included, {million:.2f} s")
    print(f"ratio {million / bunny:.1f}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/bin/slosh-sim"))
