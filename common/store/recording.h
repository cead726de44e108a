/* A recording's file: a header, a Recording, and a checksum. See docs/replay.md. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"
#include "roomwire/store/v1/recording.pb-c.h"

enum {
    RW_RECORDING_FORMAT = 1,
    RW_RECORDING_BYTES_MAX = 256 << 20, /* of a file; a larger one is neither made nor read */
};

/* Fills an empty buffer with the file whose body is this encoded Recording. */
void rw_recording_seal(rw_bytes body, rw_buffer *file);
/* NULL if the file cannot be used. *problem then says why. */
const RwStore__Recording *rw_recording_open(rw_bytes file, rw_arena *arena, const char **problem);
