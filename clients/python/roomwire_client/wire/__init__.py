"""The messages of proto/roomwire/client/v1, as tools/python_wire.sh generates them."""

from google.protobuf.descriptor_pool import DescriptorPool

#: In the default pool, they would clash with a program's own copy of another version.
POOL = DescriptorPool()
