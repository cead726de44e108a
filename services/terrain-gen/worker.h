/* The core of terrain-gen: answers each ChunkRequest with a ChunkAnswer, on the bulk lane. */
#pragma once
#include "call/port.h"

enum {
    /* Past either, a request is dropped, and its caller sends it again. */
    RW_WORKER_QUEUE_MAX = 8192,
    RW_WORKER_QUEUE_BYTES_MAX = 8 << 20,
};

/* It takes no settings. */
extern const rw_core_type rw_worker_core;
