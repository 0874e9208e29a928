"""slosh-client under test, and what its tests look at."""

import json
import os
import socket
import struct
import subprocess
import tempfile
from collections import namedtuple
from pathlib import Path

import numpy
from PIL import Image
from wire import PATIENCE, clean_environment, eventually

SCENE = ["--container", "box:0.6x0.4x0.3", "--particles", "400", "--rate", "30", "--threads", "1"]
SMALL = ["--window", "160x120", "--optics", "fast"]
UNTIL_STOPPED = ["--no-window", "--summary"]

FrameInfo = namedtuple("FrameInfo", "time translation rotation force")


class Viewer:
    def __init__(self, program, arguments, folder, env):
        environment = clean_environment()
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
            environment.pop(name, None)
        if "--no-window" not in arguments or "--screenshot" in arguments:
            # Mesa's driver keeps a few bytes, and is unloaded too early for a suppression to name.
            environment["LSAN_OPTIONS"] = "detect_leaks=0"
        self._log = tempfile.NamedTemporaryFile("a")
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            cwd=folder,
            env=environment | env,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )

    def log(self):
        return Path(self._log.name).read_text(errors="replace")

    def says(self, words):
        eventually(lambda: words in self.log() or self.process.poll() is not None, words)
        assert words in self.log()

    def ends(self, status=0):
        """Waits for the end, and returns the summary if there is one."""
        output = self.process.communicate(timeout=3 * PATIENCE)[0]
        assert self.process.returncode == status, self.log()
        return json.loads(output) if output else None

    def stop(self, status=0):
        self.process.terminate()
        return self.ends(status)

    def fails(self, status, *words):
        """Checks for the status and for one line that has these words."""
        self.ends(status)
        assert self.log().count("\n") == 1, self.log()
        for word in words:
            assert word in self.log()


def closed_port():
    """A socket that holds a port on which nothing listens."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder


def has_grown(path, size=0):
    return eventually(lambda: path.exists() and os.path.getsize(path) > size, f"{path} grow")


def picture(path):
    return numpy.asarray(Image.open(path).convert("RGB"), dtype=float)


def difference(a, b):
    """The fraction of pixels that plainly differ between two pictures."""
    return (abs(a - b).max(axis=2) > 12).mean()


def frame_info(message):
    """The INFO section of a frame; None for any other message."""
    if not isinstance(message, bytes) or not message.startswith(b"SLF"):
        return None
    time, *numbers = struct.unpack_from("<12xd10f", message, message.index(b"INFO") + 4)
    return FrameInfo(time, numbers[:3], numbers[3:7], numbers[7:])


def next_frame(client, wanted=lambda _: True):
    return frame_info(client.until(lambda m: (info := frame_info(m)) and wanted(info)))
