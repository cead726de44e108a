#!/bin/sh
# Prints Redis's password as the services read it: with no byte order mark or space around it.
LC_ALL=C exec sed -z 's/^\xef\xbb\xbf//; s/^[[:space:]]*//; s/[[:space:]]*$//' \
    "$ROOMWIRE_REDIS_PASSWORD_FILE"
