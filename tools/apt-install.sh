#!/bin/sh
# Usage: apt-install.sh GROUP...
# Installs those packages of the groups in packages.txt that are missing.
set -eu

list=$(dirname "$0")/packages.txt

wanted=
for group in "$@"; do
    packages=$(awk -v group="$group" '$1 == group { $1 = ""; printf "%s", $0 }' "$list")
    if [ -z "$packages" ]; then
        echo "$list has no group named $group" >&2
        exit 2
    fi
    wanted=$wanted$packages
done

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Needed are the equivalents of:$wanted" >&2
    exit 0
fi

missing=
for package in $wanted; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
        missing="$missing $package"
    fi
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing and there is no sudo. As root: apt-get install$missing" >&2
        exit 1
    fi
    as_root=sudo
fi

echo "Installing$missing"
# An unrelated source may be down. If ours is, the install says so.
$as_root apt-get -qq update || true
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 \
    install --no-install-recommends $missing >/dev/null
