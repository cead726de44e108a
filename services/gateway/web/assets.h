/* /packs/HASH/...: the public files of every pack that Redis has, current or not. */
#pragma once
#include "base/dict.h"
#include "base/vec.h"

#include <stdint.h>

#define RW_ASSETS_PREFIX "/packs/"

enum {
    RW_ASSETS_WAITING_MAX = 1024, /* requests for packs that are not loaded; more get 503 */
};

typedef struct rw_gateway rw_gateway;
typedef struct rw_http_request rw_http_request;

/* All zeroes is empty. */
typedef struct {
    rw_dict versions; /* by hash: those asked for lately that were no game's current one */
    size_t waiting;
} rw_assets;

/* `gateway` is NULL until Redis has been reached. */
void rw_assets_route(rw_gateway *gateway, rw_http_request *request);
/* Returns when the next step is needed. */
int64_t rw_assets_step(rw_gateway *gateway);
void rw_assets_close(rw_gateway *gateway);
