#!/bin/sh
# The image's redis-cli, which knows the password.
REDISCLI_AUTH=$(redis-password) exec /usr/bin/redis-cli "$@"
