/* The room service's core: the rooms of one process. */
#pragma once
#include "call/port.h"

enum {
    RW_INVITE_SEED_BYTES = 32
};

typedef struct {
    /* Secret and random. Invite codes are made from it. */
    uint8_t invite_seed[RW_INVITE_SEED_BYTES];
} rw_host_settings;

extern const rw_core_type rw_room_core;
