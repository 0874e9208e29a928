import subprocess
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "net"))

from harness import SCENE, Viewer  # noqa: E402
from wire import Server, clean_environment  # noqa: E402


@pytest.fixture
def serve(bin_dir):
    """Starts real servers with a small scene."""
    servers = []

    def start(*flags):
        servers.append(Server(bin_dir / "slosh-server", *SCENE, *flags))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def view(bin_dir, tmp_path):
    """Starts clients in tmp_path, with no display unless `env` gives one."""
    viewers = []

    def start(*arguments, program=bin_dir / "slosh-client", **env):
        viewers.append(Viewer(program, arguments, tmp_path, env))
        return viewers[-1]

    yield start
    for viewer in viewers:
        viewer.process.kill()
        viewer.process.wait()
        assert "Sanitizer" not in viewer.log() and "runtime error" not in viewer.log(), viewer.log()


@pytest.fixture(scope="session")
def recording(bin_dir, tmp_path_factory):
    """A second of shaking, in frames a tenth of a second apart."""
    path = tmp_path_factory.mktemp("recording") / "shake.slosh"
    flags = [*SCENE, "--rate", "10", "--motion", "shake", "--duration", "1", "--record", path]
    subprocess.run([bin_dir / "slosh-sim", *flags], check=True, env=clean_environment())
    return path
