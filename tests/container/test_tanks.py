"""Real tanks through slosh-sim: they hold their volume, start calmly, and keep their water."""

import csv
import json
import subprocess

import numpy as np
import pytest

MESHES = (
    "bunny_stanford.obj bunny_closed_7k.off mug_mujoco.obj bottle_binary.ply bottle_ascii.ply "
    "bottle_inverted_DERIVED.obj teapot.stl torus_solid_header.STL cube_20mm.stl cylinder_mm.3mf "
    "two_bodies_mixed_winding.stl cube_negative_indices.obj boxes_nested_nodes.glb"
).split()


@pytest.fixture
def sim(bin_dir, tmp_path):
    """Runs slosh-sim, and returns its summary and its CSV."""

    def run(flags, *paths):
        command = [bin_dir / "slosh-sim", "--backend", "cpu", "--threads", "1", "--no-surface"]
        command += ["--summary", "--csv", "out.csv", *flags.split(), *paths]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        table = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
        return json.loads(done.stdout), table

    return run


def test_neither_water_nor_pressure_crosses_a_sheet(sim, tmp_path):
    corners = "v 0.3 0 0\nv 0.3 0.4 0\nv 0.3 0.4 0.1\nv 0.3 0 0.1\n"
    (tmp_path / "wall.obj").write_text(corners + "f 1 2 3 4\n")
    summary, table = sim(
        "--container box:0.6x0.4x0.1 --obstacle wall.obj --block 0.2x0.3x0.1 --spacing 0.02 "
        "--duration 2 --motion sway:0.1,0.8 --probe 0.45,0.05 --pressure 0.33,0.02,0.05"
    )
    assert summary["escaped"] == 0
    assert 0.25 < table["front_x"].max() < 0.3
    assert not table["height_1"].any() and not table["pressure_1"].any()


def test_a_motion_file_gives_the_forces_of_the_script_that_it_logged(sim, tmp_path):
    rows = [f"{50 + t:.2f};{0.03 * (np.cos(4 * t) - 1):.4f}" for t in np.arange(0, 2.5, 0.01)]
    (tmp_path / "log.csv").write_text("Run 7\nT;X\n" + "\n".join(rows).replace(".", ","))
    scene = "--container box:0.6x0.4x0.1 --spacing 0.025 --duration 2 --rate 10 --motion"
    logged = sim(scene, "log.csv")[1]["force_x"]
    scripted = sim(scene, f"sway:0.03,{np.pi / 2}")[1]["force_x"]
    assert np.std(logged - scripted) < 0.1 * np.std(scripted)


@pytest.mark.parametrize("name", MESHES)
def test_an_outside_mesh_holds_its_volume_and_survives_a_shake(sim, shared_data, name):
    with open(shared_data / "meshes" / "manifest.csv") as manifest:
        row = next(row for row in csv.DictReader(manifest) if row["file"] == name)
    path = shared_data / "meshes" / name
    scene = f"--particles 3000 --up {'z' if row['up'].startswith('Z') else 'y'}"
    summary, _ = sim(f"{scene} --units m --duration 0.02 --container", path)
    expected = float(row["enclosed_volume_file_units"])
    assert summary["container_volume_m3"] == pytest.approx(expected, rel=0.03)
    summary, table = sim(f"{scene} --size 1 --motion shake --duration 3 --container", path)
    assert table["rms_speed"][:6].max() < 0.05  # the shake has hardly begun
    assert summary["escaped"] == 0


def test_the_mug_holds_what_its_inner_faces_enclose(sim, shared_data):
    flags = "--interior cavity --units cm --particles 3000 --motion shake --duration 1 --container"
    summary, _ = sim(flags, shared_data / "meshes" / "mug_mujoco.obj")
    # By the divergence theorem, up to the rim. The recess under the foot would add 18.9 mL.
    assert summary["container_volume_m3"] == pytest.approx(305.7e-6, rel=0.005)
    assert summary["escaped"] == 0
