"""Times slosh-client from its start to water on the screen, under Xvfb.

python tests/e2e/first_water.py build/bin/slosh-client [FLAG]...
"""

import subprocess
import sys
import time

import numpy
from PIL import ImageGrab

RUNS, GIVE_UP = 5, 60


def shows_water(display):
    """The floor and the glass are grey, so whatever is blue low in the middle is water."""
    middle = ImageGrab.grab((540, 380, 740, 520), xdisplay=display).convert("RGB")
    pixels = numpy.asarray(middle, dtype=int)
    return (pixels[..., 2] - pixels[..., 0] > 20).mean() > 0.2


def time_one_start(command, display):
    began = time.monotonic()
    client = subprocess.Popen(["env", f"DISPLAY={display}", *command], stderr=subprocess.DEVNULL)
    try:
        while not shows_water(display):
            if client.poll() is not None or time.monotonic() > began + GIVE_UP:
                sys.exit("no water appeared")
            time.sleep(0.1)
        return time.monotonic() - began
    finally:
        client.terminate()
        client.wait()


def main():
    command = "Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24".split()
    screen = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        display = ":" + screen.stdout.readline().strip()
        for _ in range(RUNS):
            print(f"{time_one_start(sys.argv[1:], display):.2f} s", flush=True)
    finally:
        screen.terminate()


if __name__ == "__main__":
    main()
