#!/bin/sh
# Writes the Python client's protobuf modules, which are committed so that installing it needs no
# protoc. Debian's protoc is old enough that every runtime from 4.21 on accepts its output.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

protoc -I proto --python_out "$scratch" --pyi_out "$scratch" proto/roomwire/client/v1/*.proto
for file in "$scratch"/roomwire/client/v1/*; do
    sed -e 's/^from roomwire\.client\.v1 import/from . import/' \
        -e 's/^from google\.protobuf import descriptor_pool .*/from . import POOL as _POOL/' \
        -e 's/_descriptor_pool\.Default()/_POOL/' "$file" \
        >"clients/python/roomwire_client/wire/${file##*/}"
done
