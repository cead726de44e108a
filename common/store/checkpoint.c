#include "store/checkpoint.h"

const char *rw_checkpoint_unreadable(const RwStore__Checkpoint *checkpoint, rw_arena *arena) {
    if (checkpoint && checkpoint->format > RW_CHECKPOINT_FORMAT)
        return rw_arena_format(
            arena, "it is in format %u, which needs a newer Roomwire: this version reads up to %d",
            checkpoint->format, RW_CHECKPOINT_FORMAT);
    if (!checkpoint || !checkpoint->world || !checkpoint->players || !checkpoint->jobs ||
        !checkpoint->wiring || !checkpoint->outbox || !checkpoint->ledger)
        return "it cannot be decoded";
    return NULL;
}
