"""What any water must do, checked at the quality meant for play."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from report import Figure, Result
from simulator import GRAVITY, Array, Run, Simulator, each

# Each with its longest side in metres, and its water.
SCENES: dict[str, tuple[float, dict[str, object]]] = {
    "bunny": (1.0, {"container": "bunny"}),
    "box": (1.0, {"container": "box:1x0.9x0.5", "depth": 0.6}),
}


def ease(t: Array, start: float, end: float) -> Array:
    """From 0 to 1, with no jump in velocity or acceleration."""
    u = np.clip((t - start) / (end - start), 0, 1)
    return np.asarray(u**3 * (10 - 15 * u + 6 * u * u))


def integral(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    def integrate(t: Array) -> Array:
        values = function(t)
        return np.append(0, np.cumsum(np.diff(t) * (values[1:] + values[:-1]) / 2))

    return integrate


def for_scenes(check: Callable[[str], list[Figure]]) -> Result:
    return Result([figure for figures in each(check, SCENES) for figure in figures])


def rest(simulator: Simulator) -> Result:
    def check(name: str) -> list[Figure]:
        run = simulator.run(False, pivot="0,0,0", duration=10, **SCENES[name][1])
        weight = np.array([0, -run.weight, 0])
        torque = np.cross(run.mean_vector("com", 8), weight)
        force_error = np.linalg.norm(run.mean_vector("force", 8) - weight) / run.weight
        torque_error = np.linalg.norm(run.mean_vector("torque", 8) - torque)
        return [
            Figure(
                f"{name}: RMS speed at 10 s", run.between("rms_speed", 9).max(), "m/s", high=0.01
            ),
            Figure(f"{name}: force against m g", 100 * float(force_error), "%", high=1),
            Figure(
                f"{name}: torque against the centre of mass",
                100 * float(torque_error / np.linalg.norm(torque)),
                "%",
                high=1,
            ),
        ]

    return for_scenes(check)


def calm(simulator: Simulator) -> Result:
    """Two seconds of rest, a minute of `shake`, and a minute of rest."""

    def check(name: str) -> list[Figure]:
        side, scene = SCENES[name]

        def wave(size: float, period: float) -> Callable[[Array], Array]:
            return lambda t: (
                size
                * np.sin(2 * np.pi * (t - 2) / (period * np.sqrt(side)))
                * (ease(t, 2, 3) - ease(t, 61, 62))
            )

        motion = simulator.motion(63, x=wave(0.08 * side, 1.1), rz=wave(20, 1.7))
        run = simulator.run(True, motion=motion, duration=122, **scene)

        def volume_error(when: str, start: float) -> Figure:
            volume = run.between("surface_volume_m3", start, start + 1).mean()
            error = 100 * (volume / run.summary["water_volume_m3"] - 1)
            return Figure(f"{name}: mesh volume {when} shaking", error, "%", -3, 3)

        speed = run.between("rms_speed", 121).max()
        return [
            Figure(f"{name}: RMS speed a minute after shaking", speed, "m/s", high=0.02),
            volume_error("before", 0.9),
            volume_error("after", 121),
            Figure(f"{name}: escaped", run.summary["escaped"], high=0),
        ]

    return for_scenes(check)


def kick(simulator: Simulator) -> Result:
    """The highest RMS speed just after the start. Speeds scale with the root of the size."""
    spacing = float(np.cbrt(0.5 * 0.3 * 0.3 / simulator.particles))
    starts: list[tuple[str, float, dict[str, object]]] = []
    for fill in (0.1, 0.3, 0.7, 0.9):
        starts.append((f"bunny {fill:.0%} full", 1, {"fill": fill}))
    for size in (0.05, 0.3, 1, 5):
        starts.append((f"bunny {size} m long", size, {"size": size}))
    for excess in (0, 0.2, 0.5, 0.8):
        spacings = round(0.5 / spacing) + excess
        box = {"container": f"box:{spacings * spacing:g}x0.5x0.3", "depth": 0.3, "spacing": spacing}
        starts.append((f"box {spacings:g} spacings long", 0.5, box))

    def check(start: tuple[str, float, dict[str, object]]) -> Figure:
        name, size, scene = start
        run = simulator.run(False, duration=np.sqrt(size), **scene)
        limit = round(0.02 * float(np.sqrt(size)), 4)
        return Figure(f"kick: {name}", run["rms_speed"].max(), "m/s", high=limit)

    return Result(each(check, starts))


def free_fall(simulator: Simulator) -> Result:
    motion = simulator.motion(2, y=integral(integral(lambda t: -GRAVITY * ease(t, 0.2, 0.5))))
    run = simulator.run(motion=motion, duration=1.5)
    force = np.linalg.norm(run.mean_vector("force", 0.8)) / run.weight
    return Result([Figure("free fall: force, of the weight", 100 * float(force), "%", high=1)])


def tilt(simulator: Simulator) -> Result:
    motion = simulator.motion(9, x=integral(integral(lambda t: 0.2 * GRAVITY * ease(t, 0, 4))))
    run = simulator.run(
        False, motion=motion, probe=["0.15,0.25", "0.85,0.25"], duration=8, **SCENES["box"][1]
    )
    rise = (run.between("height_1", 5) - run.between("height_2", 5)).mean()
    return Result([Figure("tilt at 0.2 g", np.degrees(np.arctan(rise / 0.7)), "°", 10.3, 12.3)])


def spin(simulator: Simulator) -> Result:
    """Water that is still in the world turns backwards in the container, at ω R / √2 RMS."""
    rate, radius = 2.0, 0.25
    motion = simulator.motion(7, ry=integral(lambda t: np.degrees(rate) * ease(t, 0, 1)))
    run = simulator.run(container="cylinder:0.5x0.6", wall_friction=0, motion=motion, duration=6)
    dragged = 1 - run["rms_speed"][-1] / (rate * radius / np.sqrt(2))
    return Result(
        [Figure("spin: share of the turning that the water takes", 100 * dragged, "%", -5, 5)]
    )


def last_export(folder: Path, pattern: str) -> bytes:
    return max(folder.glob(pattern)).read_bytes()


def glass(simulator: Simulator) -> Result:
    """Well under the surface, every vertex of the mesh lies on a sphere's wall."""
    folder = simulator.folder()
    run = simulator.run(
        True, container="sphere:1", export=folder, export_format="obj", duration=0.2
    )
    lines = last_export(folder, "water_*.obj").splitlines()
    vertices = np.array([line.split()[1:] for line in lines if line.startswith(b"v ")], float)
    spacing = run.summary["spacing_m"]
    wetted = vertices[vertices[:, 1] < 0.5 - 2 * spacing]
    gap = np.abs(np.linalg.norm(wetted - 0.5, axis=1) - 0.5).max() / spacing
    return Result([Figure("widest gap between mesh and glass", gap, "spacings", high=0.1)])


def survival(name: str, run: Run) -> list[Figure]:
    iterations = run.summary["mean_divergence_iterations"] + run.summary["mean_density_iterations"]
    return [
        Figure(f"{name}: escaped or not finite", run.summary["escaped"], high=0),
        Figure(f"{name}: iterations a step", iterations, high=50),
        Figure(
            f"{name}: time a step", 1000 * run.summary["solver_wall_s"] / run.summary["steps"], "ms"
        ),
    ]


def violence(simulator: Simulator) -> Result:
    def jumps(t: Array) -> Array:
        return np.floor(t / 0.5) % 2

    motions = {
        "5 g": f"sway:0.1,{2 * np.pi * np.sqrt(0.1 / (5 * GRAVITY)):g}",
        "jumps": simulator.motion(4, x=lambda t: 0.3 * jumps(t), rz=lambda t: 60 * jumps(t)),
    }
    runs = each(lambda motion: simulator.run(motion=motion, duration=4), motions.values())
    return Result([f for name, run in zip(motions, runs, strict=True) for f in survival(name, run)])


def particle_heights(vtk: bytes, count: int) -> Array:
    start = vtk.index(b"\n", vtk.index(b"POINTS")) + 1
    return np.frombuffer(vtk, ">f4", 3 * count, start)[1::3].astype(float)


def ears(simulator: Simulator) -> Result:
    """The bunny stands on its head for three seconds, and then has eight to drain."""
    motion = simulator.motion(8, rz=lambda t: 180 * (ease(t, 1, 2.5) - ease(t, 5.5, 7)))
    folder = simulator.folder()
    run = simulator.run(motion=motion, duration=15, rate=2, export=folder, export_particles=True)
    count = run.summary["particles"]
    level = particle_heights(min(folder.glob("particles_*.vtk")).read_bytes(), count).max()
    after = particle_heights(last_export(folder, "particles_*.vtk"), count)
    stranded = 100 * np.mean(after > level + 4 * run.summary["spacing_m"])
    return Result(
        [
            *survival("upside down", run),
            Figure("water left in the head and ears", stranded, "%", high=0.5),
        ]
    )


def threads(simulator: Simulator) -> Result:
    first, *others = each(
        lambda count: simulator.run(
            True, motion="shake", duration=1.5, backend="cpu", threads=count
        ),
        (1, 2, 5),
    )
    differing = sum(int((run[name] != first[name]).sum()) for run in others for name in run.columns)
    return Result([Figure("numbers that differ on 1, 2 and 5 threads", differing, high=0)])
