/* Finding the gateway and its token with no set-up. What returns false has said why. */
#pragma once
#include "admin/api.h"

#include <hiredis/hiredis.h>

/* A field of rw:secrets. The rest is for messages. */
typedef struct {
    const char *field, *name, *maker, *flags;
} rw_stored_secret;

extern const rw_stored_secret rw_admin_token, rw_webhook_secret;

/* HOST:PORT of the running `roomwire up`, or else of where one would listen. */
const char *rw_access_default_gateway(rw_arena *arena);
/* Fills in `url`, and `redis` if one is known, from the environment and a running `roomwire up`. */
bool rw_access_locate(rw_api *api);
/* Fills in `token`, from the environment or else from Redis. */
bool rw_access_token(rw_api *api);
/* Connects to `redis`, and gives the password. The caller frees it. NULL has said why. */
redisContext *rw_access_redis(rw_api *api);
/* Reads it from Redis. */
bool rw_access_secret(rw_api *api, const rw_stored_secret *secret, const char **text);
/* Whether the URL's host is this machine. */
bool rw_access_is_local(const char *url);
