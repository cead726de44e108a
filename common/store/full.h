/* Telling a full Redis from one that is away. */
#pragma once
#include "call/port.h"

#include <string.h>

/* The message of the UNAVAILABLE that work gets if it would need more of Redis's memory. */
#define RW_STORE_FULL "Redis is full, so no room can be created or matched"

static inline bool rw_store_full(const rw_reply *reply) {
    return reply->kind == RW_REPLY_FAILED && !strncmp(rw_reply_text(reply), "OOM ", 4);
}
