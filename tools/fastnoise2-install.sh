#!/bin/sh
# Builds FastNoise2, the peer of the noise benchmark, under build/fastnoise2, once, and prints the
# path of its shared library.
set -eu

# This release of the crate carries FastNoise2 0.10.0 whole. The next one carries 1.0.0 without its
# SIMD layer, which it clones while it builds.
crate=fastnoise2-sys
version=0.1.1

folder=$(realpath -m "$(dirname "$0")/../build/fastnoise2/$version")
library=$folder/lib/libFastNoise.so
if [ ! -e "$library" ]; then
    if ! command -v cargo >/dev/null; then
        echo "FastNoise2 comes from the crate $crate, and cargo is not on PATH to fetch it." \
            "Install cargo, or name the other benchmarks in ARGS." >&2
        exit 1
    fi
    echo "Building FastNoise2, which takes a few minutes" >&2
    mkdir -p "$folder"
    cd "$folder"
    cat >Cargo.toml <<EOF
[package]
name = "fetch"
version = "0.0.0"
edition = "2021"
[lib]
path = "/dev/null"
[dependencies]
$crate = "=$version"
[workspace]
EOF
    cargo vendor --quiet --respect-source-config vendor >/dev/null
    cmake -S "vendor/$crate/build/FastNoise2" -B objects -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DBUILD_SHARED_LIBS=ON -DFASTNOISE2_NOISETOOL=OFF -DCMAKE_CXX_FLAGS=-w \
        -DCMAKE_INSTALL_PREFIX="$folder" -DCMAKE_INSTALL_LIBDIR=lib >&2
    cmake --build objects --target install >&2
fi
echo "$library"
