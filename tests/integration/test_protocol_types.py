"""The protocol's types, as the Python client has them."""

import subprocess

from google.protobuf import descriptor_pb2, struct_pb2

from harness.system import ROOT
from roomwire_client.wire import client_pb2


def find_cycle(message, path=()):
    if message.full_name in path:
        return (*path, message.full_name)
    for field in message.fields:
        inner = field.message_type
        if inner and (cycle := find_cycle(inner, (*path, message.full_name))):
            return cycle
    return None


def test_nothing_that_a_client_sends_contains_itself():
    """protobuf-c has no limit on depth, so such a type could overflow its stack."""
    assert find_cycle(client_pb2.ClientFrame.DESCRIPTOR) is None


def test_the_search_finds_a_type_that_does():
    assert find_cycle(struct_pb2.Struct.DESCRIPTOR)


def test_the_python_client_s_modules_are_those_of_the_proto_files(tmp_path):
    sources = sorted((ROOT / "proto/roomwire/client/v1").glob("*.proto"))
    subprocess.run(["protoc", "-I", ROOT / "proto", "-o", tmp_path / "set", *sources], check=True)
    for file in descriptor_pb2.FileDescriptorSet.FromString((tmp_path / "set").read_bytes()).file:
        for message in file.message_type:
            for field in message.field:
                field.ClearField("json_name")
        built = client_pb2.DESCRIPTOR.pool.FindFileByName(file.name).serialized_pb
        assert file.FromString(built) == file, "run tools/python_wire.sh"
