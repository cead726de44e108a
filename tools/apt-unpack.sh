#!/bin/sh
# Usage: apt-unpack.sh GROUP
# Unpacks a group of packages.txt under build/tools, without its dependencies and without starting
# its services, and prints the folder that holds its programs.
set -eu

tools=$(cd "$(dirname "$0")" && pwd)
to=$(dirname "$tools")/build/tools/$1

if [ ! -d "$to" ]; then
    packages=$(awk -v group="$1" '$1 == group { $1 = ""; printf "%s", $0 }' "$tools/packages.txt")
    if [ -z "$packages" ]; then
        echo "$tools/packages.txt has no group named $1" >&2
        exit 2
    fi
    mkdir -p "$(dirname "$to")"
    work=$(mktemp -d "$to.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work"
    # shellcheck disable=SC2086 # one word a package
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download $packages >&2
    for deb in *.deb; do
        dpkg-deb -x "$deb" files
    done
    # Another run may have got there first.
    mv -T files "$to" 2>/dev/null || [ -d "$to" ]
fi
echo "$to/usr/bin"
