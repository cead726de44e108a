"""protobuf-c has no limit on depth, so a type that contains itself could overflow its stack."""

from google.protobuf import struct_pb2

from roomwire.client.v1 import client_pb2


def find_cycle(message, path=()):
    if message.full_name in path:
        return (*path, message.full_name)
    for field in message.fields:
        inner = field.message_type
        if inner and (cycle := find_cycle(inner, (*path, message.full_name))):
            return cycle
    return None


def test_nothing_that_a_client_sends_contains_itself():
    assert find_cycle(client_pb2.ClientFrame.DESCRIPTOR) is None


def test_the_search_finds_a_type_that_does():
    assert find_cycle(struct_pb2.Struct.DESCRIPTOR)
