#!/bin/sh
# Usage: conda-install.sh NAME=VERSION
# Installs a conda-forge package under build/conda, once, and prints the folder of its programs.
set -eu

prefix=$(realpath -m "$(dirname "$0")/../build/conda/$(echo "$1" | tr '=' -)")
if [ ! -e "$prefix/.installed" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "$1 comes from conda-forge. Install micromamba, or put that program on PATH." >&2
        exit 1
    fi
    echo "Installing $1" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1" >&2
    touch "$prefix/.installed"
fi
echo "$prefix/bin"
