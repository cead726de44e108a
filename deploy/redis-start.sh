#!/bin/sh
# Starts the image's Redis with a password. On first start it generates the stack's secrets.
set -eu

generate() {
    [ ! -e "$1" ] || return 0
    draft=$(mktemp "$1.XXXXXX")
    od -An -v -N32 -tx1 /dev/urandom | tr -d ' \n' >"$draft"
    sync "$draft"
    mv "$draft" "$1"
}

[ -z "${ROOMWIRE_SECRET_FILE:-}" ] || generate "$ROOMWIRE_SECRET_FILE"
generate "$ROOMWIRE_REDIS_PASSWORD_FILE"

password=$(redis-password)
if [ "${#password}" -lt 32 ]; then
    echo "$ROOMWIRE_REDIS_PASSWORD_FILE must hold a password of at least 32 characters" >&2
    exit 2
fi
# Redis gets only the hash, so that no list of processes shows the password.
hash=$(printf %s "$password" | sha256sum | cut -d' ' -f1)
exec redis-server /etc/roomwire/redis.conf --user default on "#$hash" '~*' '&*' +@all "$@"
