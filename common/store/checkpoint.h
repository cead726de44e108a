/* What every reader of a room's checkpoint agrees on. */
#pragma once
#include "base/arena.h"
#include "roomwire/store/v1/room.pb-c.h"

#include <stdbool.h>

enum {
    RW_CHECKPOINT_FORMAT = 1
};

/* No stored time may be later, so none overflows once it is in microseconds. */
#define RW_TIME_MS_MAX (INT64_C(1) << 50)

static inline bool rw_time_ms_valid(int64_t ms) {
    return ms >= 0 && ms <= RW_TIME_MS_MAX;
}

/* Returns NULL if this version reads its format and it has every section that it must, or else why
 * not. `checkpoint` is NULL if it did not decode. */
const char *rw_checkpoint_unreadable(const RwStore__Checkpoint *checkpoint, rw_arena *arena);
