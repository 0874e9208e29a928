"""slosh-client with no URL."""

import os
import shutil
import signal
import subprocess

import pytest
from harness import SCENE, SMALL, UNTIL_STOPPED, has_grown, picture
from wire import eventually


def processes():
    """The state and the parent of each process, by its id."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return {int(pid): (state, int(parent)) for pid, parent, state in rows}


@pytest.fixture
def running(view, tmp_path):
    """A client that is receiving water, and its server's process id."""
    viewer = view(*SCENE, *UNTIL_STOPPED, "--record", "run.slosh")
    has_grown(tmp_path / "run.slosh")
    (server,) = [pid for pid, (_, parent) in processes().items() if parent == viewer.process.pid]
    return viewer, server


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_server_ends_however_the_client_does(running, ending):
    viewer, server = running
    viewer.process.send_signal(ending)
    eventually(lambda: processes().get(server, "Z")[0][0] == "Z", "the server end")


def test_the_client_says_so_when_its_server_dies(running):
    viewer, server = running
    os.kill(server, signal.SIGKILL)
    viewer.ends(1)
    assert "the local server died" in viewer.log()


def test_the_server_is_found_beside_the_client_even_through_a_link(view, bin_dir, tmp_path):
    folder = tmp_path / "some where"
    folder.mkdir()
    (tmp_path / "link").symlink_to(shutil.copy(bin_dir / "slosh-client", folder))
    flags = [*SCENE, *UNTIL_STOPPED, "--duration", "0"]
    view(*flags, program=tmp_path / "link").fails(1, "some where/slosh-server")

    shutil.copy(bin_dir / "slosh-server", folder)
    meant_for_another = {"SLOSH_PORT": "1", "SLOSH_TLS_CERT": "none.pem", "SLOSH_TOKEN": "public"}
    assert view(*flags, program=tmp_path / "link", **meant_for_another).ends()["frames"] > 0


def test_with_no_display_it_renders_a_picture_and_tells_how_to_connect(view, tmp_path):
    viewer = view(*SCENE, *SMALL, "--duration", "0.2")
    viewer.ends()
    assert "no display" in viewer.log() and "slosh-client ws://" in viewer.log()
    water = picture(tmp_path / "slosh.png")
    assert water.shape == (120, 160, 3)
    assert (water[..., 2] - water[..., 0] > 20).mean() > 0.03


def test_no_window_loads_no_graphics_library(running):
    maps = f"/proc/{running[0].process.pid}/maps"
    if not os.path.exists(maps):
        pytest.skip("needs /proc")
    with open(maps) as file:
        loaded = file.read()
    assert "libwebsockets" in loaded and "libGL" not in loaded and "libEGL" not in loaded
