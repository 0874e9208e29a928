import pytest
from wire import Server


@pytest.fixture
def serve(bin_dir):
    """Starts servers, by default around the stand-in engine, and checks that each ends cleanly."""
    servers = []

    def start(*flags, program="slosh-stand-in", **options):
        servers.append(Server(bin_dir / program, *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            assert server.stop() == 0, server.log()
        assert "Sanitizer" not in server.log(), server.log()


@pytest.fixture
def library(tmp_path):
    """Files for the stand-in, which goes by their names."""
    folder = tmp_path / "library"
    folder.mkdir()
    for name in ("slow.obj", "broken.stl", "Tank.STL", "notes.txt", ".hidden.obj"):
        (folder / name).touch()
    return folder
