"""Logs in to a Slosh server, shakes the container, and writes the water as an OBJ file.

The token, if the server wants one, is read from SLOSH_TOKEN.
"""

import argparse
import asyncio
import json
import math
import os
import sys
from pathlib import Path

from slosh_lattice import Mesh
from slosh_messages import CONTAINER, FRAME, RECORDING_HEADER, Container, Frame, record
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.typing import Subprotocol


async def send(socket: ClientConnection, kind: str, **fields: object) -> None:
    await socket.send(json.dumps({"type": kind, **fields}))


async def shake(socket: ClientConnection, seconds: float) -> tuple[bytes, bytes]:
    """Rocks the container for so many simulated seconds. Returns it and the last frame."""
    await send(socket, "hello", version=1, name="shake.py", token=os.getenv("SLOSH_TOKEN", ""))
    container, received, began = b"", 0, None
    async for message in socket:
        if isinstance(message, str):
            control = json.loads(message)
            if control["type"] == "refusal":
                sys.exit(f"refused: {control['text']!r}")
            if control["type"] == "notice":
                print(f"notice: {control['text']!r}", file=sys.stderr)
            continue
        received += 1
        await send(socket, "ack", count=received)
        if message.startswith(CONTAINER):
            container = message
        elif message.startswith(FRAME):
            time = Frame(message).time
            began = time if began is None else began
            if time - began >= seconds:
                return container, message
            angle = 0.5 * math.sin(4 * (time - began))
            turn = [0, 0, math.sin(angle / 2), math.cos(angle / 2)]
            await send(socket, "pose", sequence=received, translation=[0, 0, 0], rotation=turn)
    sys.exit("the server closed the connection")


async def visit(url: str, seconds: float) -> tuple[bytes, bytes]:
    async with connect(url, subprotocols=[Subprotocol("slosh.v1")], max_size=32 << 20) as socket:
        return await shake(socket, seconds)


def obj_text(mesh: Mesh) -> str:
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}\n" for x, y, z in mesh.vertices]
    return "".join(lines + [f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in mesh.triangles])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("obj", type=Path)
    parser.add_argument("--seconds", type=float, default=2, help="simulated (default 2)")
    parser.add_argument("--record", type=Path, help="also keep that frame as a recording")
    arguments = parser.parse_args()
    try:
        container, frame = asyncio.run(visit(arguments.url, arguments.seconds))
        arguments.obj.write_text(obj_text(Frame(frame).mesh(Container(container))))
        if arguments.record:
            arguments.record.write_bytes(RECORDING_HEADER + record(container) + record(frame))
    except (OSError, ValueError, WebSocketException) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
