/* The room service's core: the rooms of one process. */
#pragma once
#include "call/port.h"

enum {
    RW_INVITE_SEED_BYTES = 32
};

typedef struct {
    /* Secret and random. Invite codes are made from it. */
    uint8_t invite_seed[RW_INVITE_SEED_BYTES];
    /* What Redis keeps of all rooms' recordings, and for how long. With 0 MiB, no room records. */
    int64_t recordings_mib, recordings_hours;
} rw_host_settings;

extern const rw_core_type rw_room_core;
