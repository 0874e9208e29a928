"""Every hand-off between the server's threads at once. thread_sanitizer.sh runs this too."""

import json
import random
import subprocess

from stand_in import DIVERGES, frame, said
from wire import PATIENCE

COMMANDS = [
    ("container", {"name": "sphere"}),
    ("container", {"name": "box"}),
    ("container", {"name": "broken.stl"}),
    ("fill", {"value": 0.3}),
    ("reset", {}),
    ("gravity", {"value": DIVERGES}),
    ("gravity", {"value": 9}),
    ("motion", {"name": "shake"}),
    ("speed", {"value": 0.5}),
    ("step", {}),
]


def test_every_frame_belongs_to_the_container_before_it(serve, library, bin_dir):
    server = serve("--library", library, "--rate", 500, "--particles", 300000)
    load = [bin_dir / "slosh-load", "--port", str(server.port), "--duration", "1"]
    with subprocess.Popen(
        [*load, "--viewers", "6", "--stalled", "2"], stdout=subprocess.PIPE
    ) as crowd:
        hand, present, seen = server.join(), None, set()
        choices = random.Random(1)
        for turn, (kind, fields) in enumerate(COMMANDS + choices.choices(COMMANDS, k=15)):
            hand.send(kind, **fields)
            hand.send("pause", paused=False)
            hand.pose(turn)
            server.join().socket.close()
            server.metrics()
            for _ in range(10):
                message = said(hand.binary())
                present = message.get("container", present)
                assert message.get("of", present) == present
                seen.add(present)
        report = json.loads(crowd.communicate(timeout=PATIENCE)[0].splitlines()[-1])
    assert len(seen) > 1 and report["lost"] == 0 and report["stalls"] >= 2

    # The server also stops in good order in the middle of a load.
    hand.send("container", name="slow.obj")
    frame(hand)
