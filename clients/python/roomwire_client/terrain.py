"""The chunks that a client holds. docs/chunks.md describes their format."""

import math
import struct
import zlib
from array import array
from dataclasses import dataclass
from functools import cached_property

from .callbacks import Callbacks
from .errors import ProtocolError
from .wire import client_pb2 as wire

Coordinate = tuple[int, int]

_HEADER = struct.Struct("<4sHHqqddI")
_MAGIC = b"RWTC"
_VERSION = 1
_GRIDS = range(2, 1026)
_SAMPLE_ZERO = 32768
_BODY_BYTES_MAX = 16 << 20
_LAYER = struct.Struct("<4sI")
_TAGS = (b"HGHT", b"MATL", b"PROP")
_PROP = struct.Struct("<HHHBB")
_PROPS_MAX = 65536


@dataclass(frozen=True, slots=True)
class Prop:
    """A tree, a rock or the like. Its place is in the world, in metres, on the triangles."""

    #: An index into `schema.terrain.props`.
    kind: int
    x: float
    y: float
    z: float
    #: What to scale its model by.
    size: float
    #: In radians. 0 faces +X, and a quarter turn faces +Z.
    yaw: float


class Chunk:
    """Its layers are decoded when they are first needed."""

    x: int
    z: int
    #: Vertices along a side. Neighbours share their edge.
    grid: int
    cell_size: float
    height_step: float

    def __init__(self, data: bytes) -> None:
        if len(data) < _HEADER.size:
            raise ProtocolError("a chunk is shorter than its header")
        magic, version, *fields, self._body_bytes = _HEADER.unpack_from(data)
        self.grid, self.x, self.z, self.cell_size, self.height_step = fields
        if magic != _MAGIC or version != _VERSION or self.grid not in _GRIDS:
            raise ProtocolError("a chunk's header is not that of version 1")
        if not (0 < self.cell_size < math.inf and 0 <= self.height_step < math.inf):
            raise ProtocolError("a chunk's cell size or height step is out of range")
        if self._body_bytes > _BODY_BYTES_MAX:
            raise ProtocolError("a chunk's body is larger than 16 MiB")
        self.data = data

    @property
    def side_m(self) -> float:
        return (self.grid - 1) * self.cell_size

    def vertex_height(self, i: int, j: int) -> float:
        """In metres. `i` (along X) and `j` run from -1 to `grid`, both ends being the apron."""
        if not (-1 <= i <= self.grid and -1 <= j <= self.grid):
            raise IndexError(f"a chunk has no vertex ({i}, {j})")
        sample = self._samples[(j + 1) * (self.grid + 2) + i + 1]
        return (sample - _SAMPLE_ZERO) * self.height_step

    def material(self, i: int, j: int) -> int:
        """An index into `schema.terrain.materials`. `i` and `j` run from 0 to `grid - 1`."""
        if not (0 <= i < self.grid and 0 <= j < self.grid):
            raise IndexError(f"a chunk has no material at ({i}, {j})")
        materials = self._layers.get(b"MATL")
        return materials[j * self.grid + i] if materials else 0

    @cached_property
    def props(self) -> list[Prop]:
        cells = self.grid - 1
        props = []
        for x, z, size, yaw, kind in _PROP.iter_unpack(self._layers.get(b"PROP", b"")):
            column, row = x * cells / 65536, z * cells / 65536
            props.append(
                Prop(
                    kind,
                    x=(self.x * cells + column) * self.cell_size,
                    y=self._height_in_cells(column, row),
                    z=(self.z * cells + row) * self.cell_size,
                    size=size / 256,
                    yaw=yaw / 256 * math.tau,
                )
            )
        return props

    def height(self, x: float, z: float) -> float:
        """The height of the triangles at a point of the world that lies in this chunk."""
        cells = self.grid - 1
        return self._height_in_cells(
            x / self.cell_size - self.x * cells, z / self.cell_size - self.z * cells
        )

    def _height_in_cells(self, column: float, row: float) -> float:
        i, along_x = divmod(column, 1)
        j, along_z = divmod(row, 1)

        def corner(step_x: int, step_z: int) -> float:
            return self.vertex_height(int(i) + step_x, int(j) + step_z)

        beyond = along_x + along_z - 1
        if beyond <= 0:
            return -beyond * corner(0, 0) + along_x * corner(1, 0) + along_z * corner(0, 1)
        return beyond * corner(1, 1) + (1 - along_z) * corner(1, 0) + (1 - along_x) * corner(0, 1)

    def _inflate(self) -> bytes:
        inflater = zlib.decompressobj()
        try:
            body = inflater.decompress(self.data[_HEADER.size :], self._body_bytes + 1)
        except zlib.error as error:
            raise ProtocolError("a chunk's body is corrupt") from error
        if len(body) != self._body_bytes or not inflater.eof or inflater.unused_data:
            raise ProtocolError("a chunk's body is not of the length that its header gives")
        return body

    @cached_property
    def _layers(self) -> dict[bytes, bytes]:
        body = self._inflate()
        layers: dict[bytes, bytes] = {}
        end = 0
        while end + _LAYER.size <= len(body):
            tag, length = _LAYER.unpack_from(body, end)
            end += _LAYER.size + length
            if tag in layers:
                raise ProtocolError("a chunk has a layer twice")
            if tag in _TAGS:
                layers[tag] = body[end - length : end]
        if end != len(body):
            raise ProtocolError("one of a chunk's layers is cut short")
        if len(layers.get(b"HGHT", b"")) != 2 * (self.grid + 2) ** 2:
            raise ProtocolError("a chunk's heights do not fill its grid")
        if b"MATL" in layers and len(layers[b"MATL"]) != self.grid**2:
            raise ProtocolError("a chunk's materials do not fill its grid")
        count, rest = divmod(len(layers.get(b"PROP", b"")), _PROP.size)
        if rest or count > _PROPS_MAX:
            raise ProtocolError(f"a chunk's props are not whole, or are more than {_PROPS_MAX}")
        return layers

    @cached_property
    def _samples(self) -> "array[int]":
        side = self.grid + 2
        count = side * side
        planes = self._layers[b"HGHT"]
        samples = array("H")
        above = [0] * side
        # Under this predictor, the rise from the row above is the running sum of the residuals.
        rise = 0
        for start in range(0, count, side):
            for column in range(side):
                code = planes[start + column] | planes[count + start + column] << 8
                rise += (code >> 1) ^ -(code & 1)
                above[column] = (above[column] + rise) & 0xFFFF
            samples.extend(above)
        return samples


class Terrain:
    def __init__(self, callbacks: Callbacks | None = None) -> None:
        self._callbacks = callbacks or Callbacks()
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
            self.move_window(list(zip(message.window.x, message.window.z, strict=True)))
        for arrived in message.chunks:
            at = arrived.x, arrived.z
            held = self.chunks.get(at)
            if at not in self.window or (held and held.data == arrived.data):
                continue
            if held:
                self._callbacks.call("unload", self.chunks.pop(at))
            self.chunks[at] = Chunk(arrived.data)
            self._callbacks.call("chunk", self.chunks[at])

    def move_window(self, window: list[Coordinate]) -> None:
        if window == self.window:
            return
        self.window = window
        self._callbacks.call("window", window)
        for at in [at for at in self.chunks if at not in window]:
            self._callbacks.call("unload", self.chunks.pop(at))
