/* Finding the gateway and its token with no set-up. What returns false has said why. */
#pragma once
#include "admin/api.h"

/* Fills in `url`, and `redis` if one is known, from the environment and a running `roomwire up`. */
bool rw_access_locate(rw_api *api);
/* Fills in `token`, from the environment or else from Redis. */
bool rw_access_token(rw_api *api);
/* Fills in `token` from Redis. */
bool rw_access_stored_token(rw_api *api);
/* Whether the URL's host is this machine. */
bool rw_access_is_local(const char *url);
