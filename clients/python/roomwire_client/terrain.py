"""The chunks that a client holds. docs/terrain.md describes their format."""

import math
import struct
import zlib
from array import array
from functools import cached_property

from roomwire.client.v1 import client_pb2 as wire

from .errors import ProtocolError

Coordinate = tuple[int, int]

_HEADER = struct.Struct("<4sHHqqddI")
_MAGIC = b"RWTC"
_VERSION = 1
_GRIDS = range(2, 1026)
_SAMPLE_ZERO = 32768


class Chunk:
    """Its samples are decoded when they are first needed."""

    x: int
    z: int
    #: Vertices along a side. Neighbours share their edge.
    grid: int
    cell_m: float
    height_step_m: float

    def __init__(self, data: bytes) -> None:
        if len(data) < _HEADER.size:
            raise ProtocolError("a chunk is shorter than its header")
        magic, version, *fields, length = _HEADER.unpack_from(data)
        self.grid, self.x, self.z, self.cell_m, self.height_step_m = fields
        if magic != _MAGIC or version != _VERSION or self.grid not in _GRIDS:
            raise ProtocolError("a chunk's header is not that of version 1")
        self.data = data
        self._stream = data[_HEADER.size : _HEADER.size + length]

    @property
    def side_m(self) -> float:
        return (self.grid - 1) * self.cell_m

    def vertex_height(self, i: int, j: int) -> float:
        """In metres. `i` (along X) and `j` run from -1 to `grid`, both ends being the apron."""
        if not (-1 <= i <= self.grid and -1 <= j <= self.grid):
            raise IndexError(f"a chunk has no vertex ({i}, {j})")
        sample = self._samples[(j + 1) * (self.grid + 2) + i + 1]
        return (sample - _SAMPLE_ZERO) * self.height_step_m

    def height(self, x: float, z: float) -> float:
        """The height of the triangles at a point of the world that lies in this chunk."""
        i, along_x = divmod(x / self.cell_m - self.x * (self.grid - 1), 1)
        j, along_z = divmod(z / self.cell_m - self.z * (self.grid - 1), 1)

        def corner(step_x: int, step_z: int) -> float:
            return self.vertex_height(int(i) + step_x, int(j) + step_z)

        beyond = along_x + along_z - 1
        if beyond <= 0:
            return -beyond * corner(0, 0) + along_x * corner(1, 0) + along_z * corner(0, 1)
        return beyond * corner(1, 1) + (1 - along_z) * corner(1, 0) + (1 - along_x) * corner(0, 1)

    @cached_property
    def _samples(self) -> "array[int]":
        side = self.grid + 2
        count = side * side
        try:
            planes = zlib.decompressobj().decompress(self._stream, 2 * count + 1)
        except zlib.error as error:
            raise ProtocolError("a chunk's samples are corrupt") from error
        if len(planes) != 2 * count:
            raise ProtocolError("a chunk's samples do not fill its grid")
        samples = array("H")
        above = [0] * side
        for start in range(0, count, side):
            # Under this predictor, the rise from the row above is the running sum of residuals.
            rise = 0
            for column in range(side):
                code = planes[start + column] | planes[count + start + column] << 8
                rise += (code >> 1) ^ -(code & 1)
                above[column] = (above[column] + rise) & 0xFFFF
            samples.extend(above)
        return samples


class Terrain:
    def __init__(self) -> None:
        #: The (x, z) of each chunk that the client should hold, nearest first.
        self.window: list[Coordinate] = []
        #: Those of them that have arrived.
        self.chunks: dict[Coordinate, Chunk] = {}

    @property
    def complete(self) -> bool:
        return bool(self.window) and len(self.chunks) == len(self.window)

    def height(self, x: float, z: float) -> float | None:
        """The ground at a point, in metres, or None where no chunk is held."""
        for chunk in self.chunks.values():
            if (math.floor(x / chunk.side_m), math.floor(z / chunk.side_m)) == (chunk.x, chunk.z):
                return chunk.height(x, z)
        return None

    def apply(self, message: wire.Terrain) -> None:
        if message.HasField("window"):
            self.window = list(zip(message.window.x, message.window.z, strict=True))
            self.chunks = {at: self.chunks[at] for at in self.window if at in self.chunks}
        for chunk in message.chunks:
            if (chunk.x, chunk.z) in self.window:
                self.chunks[chunk.x, chunk.z] = Chunk(chunk.data)
