"""Fixtures for every test that drives the built programs."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def bin_dir():
    """The folder that holds slosh-sim, slosh-server and slosh-client."""
    return Path(os.environ.get("SLOSH_BIN") or Path(__file__).parents[1] / "build" / "bin")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside meshes and measurements. Skips the test when none was given."""
    folder = os.environ.get("SLOSH_SHARED_DATA")
    if not folder:
        pytest.skip("no folder of outside data was given")
    return Path(folder)
