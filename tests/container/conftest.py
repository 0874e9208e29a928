"""Runs tanks through slosh-sim."""

import json
import subprocess

import numpy as np
import pytest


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
