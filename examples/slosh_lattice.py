"""Lattices and their mesh, as protocol/README.md describes them. Plain, and slow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

Node = tuple[int, int, int]
Edge = tuple[Node, int]  # its low end and its axis
Vector = tuple[float, float, float]


class Grid(NamedTuple):
    origin: Vector
    cell: float
    size: Node


@dataclass
class Lattice:
    inside: set[Node]
    crossings: dict[Edge, int]  # 0 to 255


class Mesh(NamedTuple):
    vertices: list[Vector]
    triangles: list[tuple[int, int, int]]


def moved(node: Node, axis: int, by: int = 1) -> Node:
    return (node[0] + by * (axis == 0), node[1] + by * (axis == 1), node[2] + by * (axis == 2))


def shifted(node: Node, by: tuple[int, ...]) -> Node:
    return (node[0] + by[0], node[1] + by[1], node[2] + by[2])


class BitReader:
    """The arithmetic decoder."""

    def __init__(self, data: bytes) -> None:
        self.data, self.used = data, 4
        self.low, self.high, self.code = 0, 0xFFFFFFFF, int.from_bytes(data[:4], "big")
        self.contexts: dict[Hashable, tuple[int, int]] = {}

    def with_chance(self, chance: int) -> int:
        middle = self.low + ((self.high - self.low) * chance >> 16)
        bit = int(self.code <= middle)
        self.low, self.high = (self.low, middle) if bit else (middle + 1, self.high)
        while self.low >> 24 == self.high >> 24:
            if self.used >= len(self.data):
                raise ValueError("the lattice is cut off")
            self.low = self.low << 8 & 0xFFFFFFFF
            self.high = self.high << 8 & 0xFFFFFFFF | 0xFF
            self.code = self.code << 8 & 0xFFFFFFFF | self.data[self.used]
            self.used += 1
        return bit

    def bit(self, *context: Hashable) -> int:
        chance, seen = self.contexts.get(context, (32768, 0))
        bit = self.with_chance(chance)
        shift = (seen + 1).bit_length()
        chance += (65536 - chance) >> shift if bit else -(chance >> shift)
        self.contexts[context] = (chance, min(seen + 1, 31))
        return bit


EARLIER = [(x, -1, 0) for x in (-1, 0, 1)] + [(x, 0, -1) for x in (-1, 0, 1)]
EARLIER += [(0, -1, -1), (0, 1, -1)]


def read_signs(reader: BitReader, active: set[Node]) -> set[Node]:
    runs: dict[Node, list[Node]] = defaultdict(list)
    for node in sorted(active):
        runs[node[2], node[1], node[0] // 64].append(node)
    inside: set[Node] = set()
    for _, run in sorted(runs.items()):
        near = {node: [shifted(node, by) for by in EARLIER] for node in run}
        seen = {node: {n in inside for n in near[node] if n in active} for node in run}
        expected = {node: signs.pop() for node, signs in seen.items() if len(signs) == 1}
        surprise = expected and reader.bit("surprise", len(expected) < len(run))
        for node in run:
            before = moved(node, 0, -1) in inside
            if node not in expected:
                whole = all(n in active for n in near[node])
                sign = reader.bit("open", before, whole, *(n in inside for n in near[node]))
            elif surprise:
                sign = reader.bit("settled", before, expected[node])
            else:
                sign = expected[node]
            if sign:
                inside.add(node)
    return inside


def crossed_edges(inside: set[Node], active: set[Node] | None = None) -> list[Edge]:
    return [
        (min(node, other), axis)
        for node, axis, by in product(inside, range(3), (-1, 1))
        if (other := moved(node, axis, by)) not in inside and (active is None or other in active)
    ]


class CrossingReader:
    def __init__(self, reader: BitReader, inside: set[Node], bits: int) -> None:
        self.reader, self.inside, self.count = reader, inside, 1 << bits
        self.levels: dict[Edge, int] = {}
        self.classes: dict[Edge, int] = {}

    def partner(self, edge: Edge, across: int) -> Edge | None:
        node, axis = edge
        for along in (0, -1, 1, -2, 2):
            other = moved(moved(node, across, -1), axis, along)
            if (other, axis) in self.levels and (other in self.inside) == (node in self.inside):
                return other, axis
        return None

    def depth(self, node: Node, axis: int, upward: bool) -> int | None:
        level = self.levels.get((node if upward else moved(node, axis, -1), axis))
        if level is None:
            return None
        return 2 * level + 1 if upward else 2 * self.count - 2 * level - 1

    def predict(self, edge: Edge, earlier_axes: tuple[int, ...]) -> tuple[str, int, int]:
        """The rule, its grade and the predicted level."""
        node, axis = edge
        for other_axis, upward in product(earlier_axes, (True, False)):
            a = self.depth(node, other_axis, upward)
            b = self.depth(moved(node, axis), other_axis, not upward)
            if a and b:
                return "depths", 2 * (a + b) // self.count, self.count * a // (a + b)

        def height(other: Edge) -> int:
            return (other[0][axis] - node[axis]) * self.count + self.levels[other]

        u, v = (other for other in range(3) if other != axis)
        west, south = self.partner(edge, u), self.partner(edge, v)
        if west and south and (corner := self.partner(west, v)):
            grade = sum(self.classes[other] for other in (west, south, corner)) // 3
            return "plane", grade, height(west) + height(south) - height(corner)
        if not (near := west or south):
            return "nothing", 0, self.count // 2
        if far := self.partner(near, u if west else v):
            return "line", self.classes[near], 2 * height(near) - height(far)
        return "one", self.classes[near], height(near)

    def read(self, edge: Edge, earlier_axes: tuple[int, ...]) -> None:
        rule, grade, prediction = self.predict(edge, earlier_axes)
        path = folded = 1
        for _ in range(3):
            path = 2 * path + self.reader.bit(rule, min(grade, 5), path)
        self.classes[edge] = path - 8
        for _ in range(path - 8):
            folded = 2 * folded + self.reader.with_chance(32768)
        residual = folded // 2 if folded % 2 else -(folded // 2)
        self.levels[edge] = (min(max(prediction, 0), self.count - 1) + residual) % self.count


def read_lattice(data: bytes, active: set[Node]) -> Lattice:
    if len(data) < 5 or not 1 <= data[0] <= 7:
        raise ValueError("the lattice has no valid precision")
    bits, reader = data[0], BitReader(data[1:])
    inside = read_signs(reader, active)
    edges = crossed_edges(inside, active)
    crossings = CrossingReader(reader, inside, bits)
    order = (1, 0, 2)
    for turn, axis in enumerate(order):
        u, v = (other for other in range(3) if other != axis)
        for *_, node in sorted((n[v], n[u], n[axis], n) for n, along in edges if along == axis):
            crossings.read((node, axis), order[:turn])
    step = 256 >> bits
    return Lattice(inside, {e: level * step + step // 2 for e, level in crossings.levels.items()})


CORNERS: list[Node] = [(x, y, z) for z, y, x in product((0, 1), repeat=3)]


def face_rings() -> list[list[Node]]:
    """The corners of each face of a cell, anticlockwise from outside it."""
    rings = []
    for axis, side in product(range(3), (0, 1)):
        first, u, v = moved((0, 0, 0), axis, side), (axis + 1) % 3, (axis + 2) % 3
        ring = [first, moved(first, u), moved(moved(first, u), v), moved(first, v)]
        rings.append(ring if side else ring[::-1])
    return rings


def edge_between(a: Node, b: Node) -> Edge:
    return min(a, b), next(axis for axis in range(3) if a[axis] != b[axis])


def share_a_face(a: Edge, b: Edge) -> bool:
    return any(axis not in (a[1], b[1]) and a[0][axis] == b[0][axis] for axis in range(3))


@cache
def cell_triangles(inside: frozenset[Node]) -> list[tuple[Edge, Edge, Edge]]:
    following = {}
    for ring, i in product(face_rings(), range(4)):
        if ring[i] in inside and ring[i - 1] not in inside:
            j = next(j for j in range(i - 1, i - 4, -1) if ring[j - 1] in inside)
            following[edge_between(ring[i - 1], ring[i])] = edge_between(ring[j - 1], ring[j])
    triangles = []
    for apex in sorted(following, key=lambda edge: (CORNERS.index(edge[0]), edge[1])):
        if apex not in following:
            continue
        loop = [apex]
        while following[loop[-1]] != apex:
            loop.append(following[loop[-1]])
        if not any(share_a_face(apex, edge) for edge in loop[2:-1]):
            triangles += [(apex, loop[k], loop[k + 1]) for k in range(1, len(loop) - 1)]
            for edge in loop:
                del following[edge]
    return triangles


def water_mesh(grid: Grid, walls: Lattice, water: Lattice) -> Mesh:
    body = walls.inside & water.inside
    mesh, numbers = Mesh([], []), {}
    for edge in crossed_edges(body):
        node, axis = edge
        found = [each.crossings[edge] for each in (walls, water) if edge in each.crossings]
        along = ((min(found) if node in body else max(found)) + 0.5) / 256
        x, y, z = (grid.origin[k] + grid.cell * (node[k] + along * (k == axis)) for k in range(3))
        numbers[edge] = len(mesh.vertices)
        mesh.vertices.append((x, y, z))
    for cell in {shifted(node, by) for node, _ in numbers for by in product((-1, 0), repeat=3)}:
        inside = frozenset(corner for corner in CORNERS if shifted(cell, corner) in body)
        for triangle in cell_triangles(inside):
            a, b, c = (numbers[shifted(cell, corner), axis] for corner, axis in triangle)
            mesh.triangles.append((a, b, c))
    return mesh
