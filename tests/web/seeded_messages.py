"""Prints seeded frames for codec.test.mjs: on each line, protobuf's bytes and what they hold."""

import json
import random
import re
import struct

from google.protobuf.descriptor import FieldDescriptor as Field

from roomwire_client.wire import client_pb2

SEED = 1
EACH = 300


def integer(rng, bits, signed):
    """Often at the edge of a byte of the varint, or of what a double holds."""
    edge = 1 << rng.choice([*range(0, bits, 7), min(bits, 53), bits - 1, bits])
    number = rng.choice([edge - 1, edge, edge + 1, rng.randrange(edge), 0]) % (1 << bits)
    return (number >> 1) ^ -(number & 1) if signed else number


def real(rng):
    return rng.choice([0.0, 1.0, rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30)])


SCALARS = {
    Field.TYPE_BOOL: lambda rng: rng.random() < 0.5,
    Field.TYPE_BYTES: lambda rng: rng.randbytes(rng.choice([0, 1, 5, 200])),
    Field.TYPE_STRING: lambda rng: "".join(rng.choices("\ufeffa é語🙂", k=rng.randrange(5))),
    Field.TYPE_DOUBLE: real,
    Field.TYPE_FLOAT: lambda rng: struct.unpack("f", struct.pack("f", real(rng)))[0],
    Field.TYPE_FIXED32: lambda rng: integer(rng, 32, False),
    Field.TYPE_UINT32: lambda rng: integer(rng, 32, False),
    Field.TYPE_UINT64: lambda rng: integer(rng, 64, False),
    Field.TYPE_SINT32: lambda rng: integer(rng, 32, True),
    Field.TYPE_SINT64: lambda rng: integer(rng, 64, True),
}


def is_repeated(message, field):
    return hasattr(getattr(message, field.name), "extend")


def scalar(rng, field):
    if field.enum_type:
        return rng.choice(field.enum_type.values).number
    return SCALARS[field.type](rng)


def fill(rng, message):
    fields = list(message.DESCRIPTOR.fields)
    for field in rng.sample(fields, rng.randint(0, len(fields))):
        held = getattr(message, field.name)
        if is_repeated(message, field):
            for _ in range(rng.randrange(4)):
                fill(rng, held.add()) if field.message_type else held.append(scalar(rng, field))
        elif field.message_type:
            held.SetInParent()
            fill(rng, held)
        else:
            setattr(message, field.name, scalar(rng, field))
    return message


def show(field, value):
    if field.message_type:
        return contents(value)
    if field.enum_type:
        words = len(re.findall("[A-Z]", field.enum_type.name))
        return field.enum_type.values_by_number[value].name.split("_", words)[-1]
    if isinstance(value, bytes):
        return {"$hex": value.hex()}
    return {"$big": str(value)} if isinstance(value, int) and abs(value) >= 2**53 else value


def contents(message):
    shown = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if is_repeated(message, field):
            shown[field.camelcase_name] = [show(field, item) for item in value]
        elif not field.has_presence or message.HasField(field.name):
            shown[field.camelcase_name] = show(field, value)
    return shown


if __name__ == "__main__":
    generator = random.Random(SEED)
    for kind in [client_pb2.ClientFrame, client_pb2.ServerFrame] * EACH:
        frame = fill(generator, kind())
        data = {"$hex": frame.SerializeToString().hex()}
        print(json.dumps({"type": kind.__name__, "bytes": data, "message": contents(frame)}))
