"""Whatever stops the client from starting gets one line and the right status."""

import pytest
from harness import SCENE, closed_port

URL = "ws://127.0.0.1:{port}"


@pytest.fixture
def port():
    with closed_port() as holder:
        yield holder.getsockname()[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--windwo 640x480", "unknown option --windwo"),
        ("--window 640", "--window"),
        ("--window 0x480", "--window"),
        ("--window 640.5x480", "--window"),
        ("--window 99999x99999", "--window"),
        ("--optics best", "auto"),
        ("--duration -1", "--duration"),
        ("--duration nan", "--duration"),
        ("--camera 0,95,3", "pitch"),
        ("--screenshot", "needs a value"),
        ("--fill 2", "--fill"),
        ("--motion sway:1", "--motion"),
        ("--no-window --container box:1x2", "box"),
        ("--at 1", "needs a recording"),
        ("http://127.0.0.1:{port}", "ws://"),
        ("127.0.0.1:{port}", "ws://"),
        (URL + " --particles=100", "--particles"),
        (URL + " --token " + "x" * 300, "--token"),
        ("a.slosh b.slosh", "unexpected"),
        ("a.slosh --record b.slosh", "--record"),
        ("a.slosh --motion shake", "--motion"),
        ("a.slosh --fps 30", "--frames"),
        ("a.slosh --loop --no-window", "--loop"),
    ],
)
def test_a_bad_flag_is_named(view, port, arguments, words):
    view(*arguments.format(port=port).split()).fails(2, words)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (URL, "cannot connect to " + URL),
        (URL + " --no-window --summary", "nothing listens"),
        (URL + " --motion missing.csv", "missing.csv"),
        ("wss://127.0.0.1:{port} --ca missing.pem", "missing.pem"),
        ("wss://127.0.0.1:{port} --ca notes.txt", "no certificate"),
        ("missing.slosh", "missing.slosh"),
        ("notes.txt", "notes.txt"),
        ("--no-window --container missing.obj", "missing.obj"),
        (" ".join(SCENE) + " --environment notes.txt", "notes.txt"),
    ],
)
def test_what_cannot_be_opened_is_named(view, port, tmp_path, arguments, words):
    (tmp_path / "notes.txt").write_text("not what it should be\n")
    view(*arguments.format(port=port).split()).fails(1, words.format(port=port))


def test_a_failed_start_leaves_an_older_recording_alone(view, port, tmp_path):
    (tmp_path / "old.slosh").write_text("precious")
    view(URL.format(port=port), "--no-window", "--record", "old.slosh").fails(1, "cannot connect")
    assert (tmp_path / "old.slosh").read_text() == "precious"
