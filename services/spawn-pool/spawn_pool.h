/* The spawn-pool's core: it grants rooms the slots of their pools, within each game's quota.
 *
 * pool_grant.lua decides and records each grant in one step, so any number of instances may run.
 * Whatever cannot be granted now is left unanswered, and the room's call asks again. */
#pragma once
#include "call/port.h"

enum {
    RW_GRANTS_IN_FLIGHT_MAX = 1024 /* waiting for Redis; past it, a request is dropped */
};

/* It takes no settings. */
extern const rw_core_type rw_spawn_pool_core;
