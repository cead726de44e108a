/* The core of the event-router: answers each EvaluateRequest with an EvaluateAnswer. */
#pragma once
#include "call/port.h"

/* Requests wait while their pack is read. Past any of these a request is dropped, and its caller
 * sends it again. */
enum {
    RW_ROUTER_LOADS_MAX = 16,  /* packs for which requests wait */
    RW_ROUTER_HELD_MAX = 4096, /* for each pack */
    RW_ROUTER_HELD_BYTES_MAX = RW_MESSAGE_BYTES_MAX,
};

/* It takes no settings. */
extern const rw_core_type rw_router_core;
