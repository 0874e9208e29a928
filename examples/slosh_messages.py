"""Slosh's binary messages and recordings, as protocol/README.md describes them."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from slosh_lattice import Grid, Mesh, Vector, read_lattice, shifted, water_mesh

CONTAINER, FRAME = b"SLC", b"SLF"
RECORDING_HEADER = b"SLOSHREC" + struct.pack("<I", 1)


def sections(message: bytes) -> dict[bytes, bytes]:
    if message[3] != 1:
        raise ValueError(f"the message is of version {message[3]}")
    found: dict[bytes, bytes] = {}
    offset = 4
    while offset < len(message):
        tag, length = struct.unpack_from("<4sI", message, offset)
        offset += 8 + length
        found.setdefault(tag, message[offset - length : offset])
    if offset != len(message):
        raise ValueError("the message is cut off")
    return found


class Container:
    """What the water's mesh needs. The display mesh and the distance field are left packed."""

    def __init__(self, message: bytes) -> None:
        parts = sections(message)
        self.name = parts.get(b"NAME", b"").decode(errors="replace")
        *info, self.id = struct.unpack_from("<9fI", parts[b"INFO"])
        self.low, self.high, self.pivot = info[0:3], info[3:6], info[6:9]
        x, y, z, cell, nx, ny, nz = struct.unpack_from("<4f3H", parts[b"WALL"])
        if max(nx, ny, nz) > 400:
            raise ValueError("the lattice is too large")
        self.grid = Grid((x, y, z), cell, (nx, ny, nz))
        self.walls = read_lattice(
            parts[b"WALL"][22:], set(product(range(nx), range(ny), range(nz)))
        )
        around = list(product((-1, 0, 1), repeat=3))
        self.active = {shifted(node, by) for node in self.walls.inside for by in around}


class Droplet(NamedTuple):
    position: Vector
    velocity: Vector
    radius: float
    kind: int


class Frame:
    def __init__(self, message: bytes) -> None:
        self.parts = sections(message)
        info = struct.unpack_from("<IId3f4f3fI", self.parts[b"INFO"])
        self.container_id, self.sequence, self.time = info[:3]
        self.translation, self.rotation, self.force = info[3:6], info[6:10], info[10:13]
        self.particles = info[13]

    def mesh(self, container: Container) -> Mesh:
        if self.container_id != container.id:
            raise ValueError("the frame is of another container")
        water = read_lattice(self.parts[b"LATT"], container.active)
        return water_mesh(container.grid, container.walls, water)

    def droplets(self, container: Container) -> Iterator[Droplet]:
        if b"DROP" not in self.parts:
            return
        origin, cell, size = container.grid
        count, least, most, speed = struct.unpack_from("<I3f", self.parts[b"DROP"])
        for word in struct.unpack_from(f"<{count}Q", self.parts[b"DROP"], 16):
            places = (((word >> 12 * k & 4095) + 0.5) / 4096 for k in range(3))
            x, y, z = (origin[k] + cell * (size[k] - 1) * p for k, p in enumerate(places))
            roots = ((word >> 36 + 6 * k & 63) / 31 - 1 for k in range(3))
            u, v, w = (speed * root * abs(root) for root in roots)
            radius = least * (most / least) ** ((word >> 54 & 255) / 255)
            if word >> 62 < 3:
                yield Droplet((x, y, z), (u, v, w), radius, word >> 62)


def record(message: bytes, time: float = 0) -> bytes:
    return struct.pack("<Id", len(message), time) + message


def recorded_messages(recording: bytes) -> Iterator[tuple[float, bytes]]:
    if not recording.startswith(RECORDING_HEADER):
        raise ValueError("not a version 1 recording")
    offset = len(RECORDING_HEADER)
    while offset + 12 <= len(recording):
        length, time = struct.unpack_from("<Id", recording, offset)
        offset += 12 + length
        if length < 4 or offset > len(recording):
            return
        yield time, recording[offset - length : offset]
