"""Values as Python holds them, to and from their messages."""

from typing import Any, NamedTuple, TypeAlias

from .wire import value_pb2 as wire


class Vec3(NamedTuple):
    """Metres, right-handed, Y up."""

    x: float
    y: float
    z: float


# None, bool, float (also a unit), int (also a colour or an entity's id), Vec3, str, or a list of
# those. Which one is the schema's to say, at run time.
Value: TypeAlias = Any

# The cases of Value and Item are numbered as the types are.
_CASES = {field.number: field.name for field in wire.Value.DESCRIPTOR.fields}
_NATURAL_TYPES: tuple[tuple[type, int], ...] = (
    (bool, wire.TYPE_BOOL),
    (int, wire.TYPE_INT),
    (float, wire.TYPE_FLOAT),
    (str, wire.TYPE_TEXT),
    (tuple, wire.TYPE_VEC3),
)


def decode(message: wire.Value | wire.Item) -> Value:
    case = message.WhichOneof("kind")
    if case is None:
        return None
    content = getattr(message, case)
    if case == "vec3_value":
        return Vec3(content.x, content.y, content.z)
    if case == "text_value":
        return content.decode()
    if case == "list_value":
        return [decode(item) for item in content.items]
    return content


def encode(value: Value, value_type: int) -> wire.Value:
    """Makes a message of the given Type. A list's items go by their Python types."""
    if value_type != wire.TYPE_LIST:
        return wire.Value(**_case(value, value_type))
    items = [wire.Item(**_case(item, _natural_type(item))) for item in value]
    return wire.Value(list_value=wire.List(items=items))


def _case(value: Value, value_type: int) -> dict[str, Any]:
    if value is None:
        return {}
    if value_type == wire.TYPE_VEC3:
        x, y, z = value
        value = wire.Vec3(x=x, y=y, z=z)
    elif value_type == wire.TYPE_TEXT and isinstance(value, str):
        value = value.encode()
    return {_CASES[value_type]: value}


def _natural_type(item: Value) -> int:
    if item is None:
        return wire.TYPE_UNSPECIFIED
    for python_type, value_type in _NATURAL_TYPES:
        if isinstance(item, python_type):
            return value_type
    raise TypeError(f"a list cannot hold a {type(item).__name__}")
