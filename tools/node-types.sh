#!/bin/sh
# Unpacks the type declarations of Node.js and of ws from Debian's packages into build/types.
# The packages are not installed: linting needs no more of them, and the host's Node.js may be
# another build, which has no declarations.
set -eu

types=$(realpath -m "$(dirname "$0")/../build/types")
[ ! -d "$types" ] || exit 0

debian_version() {
    apt-cache madison "$1" | awk '/dfsg|~cs/ { print $3; exit }'
}

work=$types.new
rm -rf "$work"
mkdir -p "$work"
cd "$work"
[ -n "$(debian_version nodejs)" ] || apt-get -qq update
for package in nodejs node-ws; do
    apt-get -qq -o APT::Sandbox::User=root download "$package=$(debian_version $package)"
    dpkg-deb --extract "$package"_*.deb .
done
mv usr/share/nodejs/@types "$types"
rm -rf "$work"
