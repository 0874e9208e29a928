"""Quick forms of the analytic cases: the same scenes, with about a tenth of the particles."""

from dataclasses import replace

import analytic
import numpy as np
import pytest
from simulator import Simulator


@pytest.fixture
def simulator(bin_dir, tmp_path):
    flags = ["--backend", "cpu", "--threads", "1"]
    return Simulator(bin_dir / "slosh-sim", tmp_path, 10_000, "accurate", flags)


def assert_holds(result):
    assert result.figures
    assert [figure.row() for figure in result.figures if not figure.holds] == []


@pytest.mark.parametrize("period, left", [(1.0, 1.0), (0.96, 0.45), (1.03, 0.8)])
def test_a_known_wave_is_measured_truly(period, left):
    times = np.arange(0.7, 6, 1 / 60)
    signal = 3 + 0.01 * left ** (times / (4 * period)) * np.sin(2 * np.pi * times / period + 1)
    measured, measured_left = analytic.measure_wave(times, signal, guess=1.0)
    assert measured == pytest.approx(period, rel=0.002)
    assert measured_left == pytest.approx(left, abs=0.025)


def test_a_box_sloshes_as_theory_says(simulator):
    """The wave is two-dimensional, so a thin slice has a fine spacing at little cost.

    The faces of the slice stand for more water, not for walls, so they must not drag on it.
    """
    thin = replace(analytic.BOX, container="box:1.73x1x0.1")
    slipping = replace(simulator, particles=7000, flags=[*simulator.flags, "--wall-friction", "0"])
    assert_holds(analytic.free_wave(slipping, thin))


def test_a_cylinder_sloshes_as_theory_says(simulator):
    """It cannot be sliced, so the limits are those of the full size, scaled to this spacing.

    The error in period is of first order in the spacing. Numerical damping acts as a viscosity,
    whose rate is of second order.
    """
    coarser = np.cbrt(analytic.MOST_PARTICLES / simulator.particles)
    period, left, _ = analytic.cylinder(simulator).figures
    assert abs(period.value) < period.high * coarser
    assert 100 * (left.low / 100) ** (coarser**2) < left.value < 100


def test_still_water_has_hydrostatic_pressure(simulator):
    assert_holds(analytic.hydrostatic(simulator))
