#!/bin/bash
# Makes the Debian base image locally, for a Docker engine that cannot pull it.
#
# The image takes the public one's name, so `docker compose up` then needs no setting. It is built
# by debootstrap from the mirror that this host's apt uses, and keeps the host's proxy and other
# Acquire settings. If the image is there already, nothing is done.
set -euo pipefail

image=${ROOMWIRE_BASE:-debian:bookworm-slim}
suite=bookworm
script=$(realpath "$0")

# Prints the address of the host's source with this label, in the release files' own words.
source_of() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Identifier: Packages' 'Origin: Debian' \
        "Label: $1" | sed -n 1p
}

# Writes the base's files to standard output, as a tar archive. Needs root.
write_archive() {
    "$(dirname "$script")/../tools/apt-install.sh" base >&2
    [ -n "$(source_of Debian)" ] || apt-get -qq update >&2
    local mirror security proxy=
    mirror=${ROOMWIRE_MIRROR:-$(source_of Debian)}
    security=$(source_of Debian-Security)
    if [ -z "$mirror" ]; then
        echo "This host's apt has no Debian source. Set ROOMWIRE_MIRROR to a mirror's address." >&2
        exit 1
    fi
    eval "$(apt-config shell proxy Acquire::http::Proxy)"
    [ -z "$proxy" ] || export http_proxy=$proxy

    work=$(mktemp -d /var/tmp/roomwire-base.XXXXXX)
    trap 'rm -rf --one-file-system "$work"' EXIT
    local root=$work/root
    if ! debootstrap --variant=minbase "$suite" "$root" "$mirror" >"$work/log" 2>&1; then
        tail "$work/log" >&2
        exit 1
    fi

    echo "deb $mirror $suite main" >"$root/etc/apt/sources.list"
    [ -z "$security" ] || echo "deb $security $suite-security main" >>"$root/etc/apt/sources.list"
    apt-config dump --no-empty Acquire | grep -v -e IndexTargets -e Changelogs \
        >"$root/etc/apt/apt.conf.d/90host"
    # As in the public image: installing a server does not start it, and downloads are not kept.
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
    printf '%s\n' 'DPkg::Post-Invoke { "rm -f /var/cache/apt/archives/*.deb"; };' \
        'Dir::Cache::pkgcache "";' 'Dir::Cache::srcpkgcache "";' 'Acquire::Languages "none";' \
        >"$root/etc/apt/apt.conf.d/99slim"
    find "$root"/var/{cache/apt,lib/apt/lists} "$root"/usr/share/{doc,info,locale,man} \
        -type f ! -name copyright -delete

    tar -C "$root" --numeric-owner -c .
}

if [ "${1:-}" = --archive ]; then
    write_archive
    exit
fi

if docker image inspect "$image" >/dev/null 2>&1; then
    exit 0
fi

echo "Making $image with debootstrap"
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo "--preserve-env=ROOMWIRE_MIRROR,http_proxy,https_proxy")
# Through a file, because a pipe would let Docker import the half of a failed run.
archive=$(mktemp /var/tmp/roomwire-base.XXXXXX)
trap 'rm -f "$archive"' EXIT
"${as_root[@]}" "$script" --archive >"$archive"
docker import --change 'CMD ["bash"]' "$archive" "$image"
