/* The packs that a process has read from Redis, by hash. */
#pragma once
#include "call/port.h"
#include "pack/pack.h"

typedef struct rw_packs rw_packs;

typedef enum {
    RW_PACK_READY,
    /* It is being read. Ask again at a later step: one follows the store's reply. */
    RW_PACK_PENDING,
    /* Redis could not be reached just now. Asking again after a moment tries again. */
    RW_PACK_UNAVAILABLE,
    /* Redis has no such pack, or it does not load. The reason has been logged. */
    RW_PACK_BROKEN,
} rw_pack_status;

rw_packs *rw_packs_create(rw_port *port);
/* The same, for packs that keep their public files. */
rw_packs *rw_packs_create_to_serve(rw_port *port);
void rw_packs_destroy(rw_packs **packs);

/* When READY, *pack is the caller's to use until it releases it. */
rw_pack_status rw_packs_acquire(rw_packs *packs, const char *hash, const rw_pack **pack);
/* The few packs released last stay loaded. Clears *pack. */
void rw_packs_release(rw_packs *packs, const rw_pack **pack);
