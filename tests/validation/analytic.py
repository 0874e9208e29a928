"""Cases whose answer comes from theory: free sloshing, and the pressure of still water."""

from dataclasses import dataclass

import numpy as np
from report import Curve, Figure, Panel, Result
from simulator import DENSITY, GRAVITY, Array, Run, Simulator

MOST_PARTICLES = 100_000
PERIODS = 4  # over which the decay is measured
# One cycle of this sway, as a fraction of the tank's length, raises a wave of about 3% of it.
SWAY = 0.008


@dataclass
class Tank:
    name: str
    container: str
    length: float
    depth: float
    wave_number: float  # of the first mode, 1/m

    @property
    def period(self) -> float:
        k = self.wave_number
        return float(2 * np.pi / np.sqrt(GRAVITY * k * np.tanh(k * self.depth)))


BOX = Tank("box", "box:1.73x1x0.2", 1.73, 0.6, np.pi / 1.73)
# 1.8412 is the first zero of the derivative of the Bessel function J1.
CYLINDER = Tank("cylinder", "cylinder:1x0.8", 1.0, 0.5, 1.8412 / 0.5)


def particle_limit(name: str, run: Run) -> Figure:
    return Figure(f"{name}: particles", run.summary["particles"], high=MOST_PARTICLES)


def measure_wave(times: Array, signal: Array, guess: float) -> tuple[float, float]:
    """The period of a free wave, and the fraction of its amplitude that outlives PERIODS.

    Fits a sinusoid of the guessed period to each cycle in turn. The drift of its phase corrects
    the guess, whatever the law of decay.
    """
    angle = 2 * np.pi * (times - times[0]) / guess
    basis = np.column_stack([np.cos(angle), -np.sin(angle), np.ones_like(angle)])
    cycles = []
    for cycle in range(PERIODS + 1):
        within = np.floor(angle / (2 * np.pi)) == cycle
        real, imaginary, _ = np.linalg.lstsq(basis[within], signal[within], rcond=None)[0]
        cycles.append(complex(real, imaginary))
    drift = np.unwrap(np.angle(cycles))[-1] - np.angle(cycles[0])
    return guess / float(1 + drift / (2 * np.pi * PERIODS)), abs(cycles[-1] / cycles[0])


def free_wave(simulator: Simulator, tank: Tank) -> Result:
    """Sways the tank once at resonance, and follows the water's centre of mass afterwards."""
    period, duration = tank.period, (PERIODS + 2.05) * tank.period
    motion = simulator.motion(
        duration,
        x=lambda t: SWAY * tank.length * (np.cos(2 * np.pi * np.minimum(t / period, 1)) - 1),
    )
    run = simulator.run(
        container=tank.container, depth=tank.depth, motion=motion, duration=duration
    )
    times = run.between("t", period)
    measured, left = measure_wave(times, run.between("com_x", period), period)
    offset = 1000 * (run["com_x"] - tank.length / 2)
    # The driven mode is left at a zero crossing, and rings on from there.
    ringing = np.sin(2 * np.pi * times / period)
    first_cycle = run.between("com_x", period, 1.5 * period) - tank.length / 2
    theory = 1000 * first_cycle[np.abs(first_cycle).argmax()] * ringing
    curves = [
        Curve("linear theory, undamped", times, theory, "k:"),
        Curve("Slosh", run["t"], offset),
    ]
    return Result(
        [
            Figure(f"{tank.name}: period error", 100 * (measured / period - 1), "%", -1.5, 1.5),
            Figure(f"{tank.name}: amplitude left after four periods", 100 * left, "%", low=70),
            particle_limit(tank.name, run),
        ],
        [Panel("sloshing", f"Free wave in a {tank.name}", "s", "centre of mass, mm", curves)],
    )


def box(simulator: Simulator) -> Result:
    return free_wave(simulator, BOX)


def cylinder(simulator: Simulator) -> Result:
    return free_wave(simulator, CYLINDER)


def hydrostatic(simulator: Simulator) -> Result:
    level, depths = 0.6, np.array([0.1, 0.2, 0.3, 0.4, 0.5])
    probes = [f"0.3,{level - depth:g},0.15" for depth in depths]
    run = simulator.run(container="box:0.6x0.8x0.3", depth=level, pressure=probes, duration=2)
    measured = np.array([run.between(f"pressure_{i + 1}", 1).mean() for i in range(len(depths))])
    theory = DENSITY * GRAVITY * depths
    worst = 100 * np.abs(measured / theory - 1).max()
    curves = [Curve("ρ g d", depths, theory, "k:"), Curve("Slosh", depths, measured, "o")]
    return Result(
        [
            Figure("hydrostatic: worst pressure error", worst, "%", high=5),
            particle_limit("hydrostatic", run),
        ],
        [Panel("hydrostatic", "Still water", "depth, m", "pressure, Pa", curves)],
    )
