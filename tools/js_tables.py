"""Writes the JavaScript client's tables and types from the .proto files of the client protocol.

With --print, it writes them to the standard output instead.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorSet,
)
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

ROOT = Path(__file__).resolve().parent.parent
TABLES = ROOT / "clients/web/sdk/tables.js"

# The scalar types that codec.js has, and how JavaScript holds each.
SCALARS = {
    "bool": "boolean",
    "bytes": "Uint8Array",
    "string": "string",
    **dict.fromkeys(("double", "float", "fixed32", "uint32", "sint32"), "number"),
    **dict.fromkeys(("uint64", "sint64"), "number | bigint"),
}


def descriptors() -> FileDescriptorSet:
    with tempfile.NamedTemporaryFile() as output:
        options = ["-Iproto", "--include_imports", f"-o{output.name}"]
        subprocess.run(
            ["protoc", *options, "roomwire/client/v1/client.proto"], cwd=ROOT, check=True
        )
        return FileDescriptorSet.FromString(output.read())


def type_of(field: Field) -> str:
    if field.type_name:
        return field.type_name.rpartition(".")[2]
    name = Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if name not in SCALARS:
        sys.exit(f"The field {field.name} is a {name}, which codec.js cannot read yet")
    return name


def label_of(field: Field) -> str:
    if field.label == Field.LABEL_REPEATED:
        return "repeated"
    optional = field.HasField("oneof_index") or field.type == Field.TYPE_MESSAGE
    return "optional" if optional else "plain"


def names_of(enum: EnumDescriptorProto) -> list[str]:
    if [value.number for value in enum.value] != list(range(len(enum.value))):
        sys.exit(f"The values of {enum.name} must count up from 0")
    prefix = re.sub(r"(?<=.)(?=[A-Z])", "_", enum.name).upper() + "_"
    return [f'"{value.name.removeprefix(prefix)}"' for value in enum.value]


def typedef(message: DescriptorProto) -> list[str]:
    lines = ["/**", f" * @typedef {{object}} {message.name}"]
    for field in message.field:
        held, label = SCALARS.get(type_of(field), type_of(field)), label_of(field)
        held = f"Array<{held}>" if label == "repeated" else held
        name = f"[{field.json_name}]" if label == "optional" else field.json_name
        lines.append(f" * @property {{{held}}} {name}")
    return [*lines, " */"]


def row(field: Field) -> str:
    return f'    [{field.number}, "{field.json_name}", "{type_of(field)}", "{label_of(field)}"],'


def generate() -> str:
    files = descriptors().file
    enums = [enum for file in files for enum in file.enum_type]
    messages = [message for file in files for message in file.message_type]
    lines = ["// Made from proto/roomwire/client/v1 by tools/js_tables.py. Do not edit.", ""]
    lines += [f"/** @typedef {{{' | '.join(names_of(enum))}}} {enum.name} */" for enum in enums]
    for message in messages:
        lines += typedef(message)
    lines += ["", "/** @type {Record<string, string[]>} */", "export const enums = {"]
    lines += [f"  {enum.name}: [{', '.join(names_of(enum))}]," for enum in enums]
    lines += [
        "};",
        "",
        "/** @typedef {[number: number, name: string, type: string, label: string]} Field */",
        "/** @type {Record<string, Field[]>} */",
        "export const messages = {",
    ]
    for message in messages:
        fields = sorted(message.field, key=lambda field: field.number)
        lines += [f"  {message.name}: [", *map(row, fields), "  ],"]
    return "\n".join([*lines, "};", ""])


if __name__ == "__main__":
    if sys.argv[1:] == ["--print"]:
        sys.stdout.write(generate())
    else:
        TABLES.write_text(generate())
