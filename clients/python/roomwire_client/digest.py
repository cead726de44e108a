"""The parts of a view's hash. See "The hash" in docs/protocol.md."""

import struct
import zlib

from .wire import value_pb2 as wire

_WORD_MASK = (1 << 64) - 1


def of_entity(
    slot: int, entity_id: int, prefab: int, owner: int, team: int, pose: list[int]
) -> int:
    """`pose` is x, y, z, yaw and pitch, in the units of the wire."""
    return zlib.crc32(_words(slot, entity_id, prefab, owner, team, *pose))


def of_property(slot: int, index: int, value: wire.Value) -> int:
    return zlib.crc32(_words(slot, index) + _value(value))


def _words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}Q", *(number & _WORD_MASK for number in numbers))


def _doubles(*numbers: float) -> bytes:
    # Adding 0.0 turns -0.0 into 0.0.
    return struct.pack(f"<{len(numbers)}d", *(number + 0.0 for number in numbers))


def _value(value: wire.Value | wire.Item) -> bytes:
    fields = value.ListFields()
    if not fields:
        return _words(wire.TYPE_UNSPECIFIED)
    field, content = fields[0]
    value_type = field.number
    if value_type in (wire.TYPE_UNIT, wire.TYPE_FLOAT):
        return _words(value_type) + _doubles(content)
    if value_type == wire.TYPE_VEC3:
        return _words(value_type) + _doubles(content.x, content.y, content.z)
    if value_type == wire.TYPE_TEXT:
        return _words(value_type, len(content)) + bytes(content)
    if value_type == wire.TYPE_LIST:
        return _words(value_type, len(content.items)) + b"".join(map(_value, content.items))
    return _words(value_type, content)
