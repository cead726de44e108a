/* What every client does alike: how it sends a frame, and when it tries again. */
#pragma once
#include "base/assert.h"
#include "base/random.h"
#include "roomwire/client/v1/client.pb-c.h"

#include <stdbool.h>

enum {
    RW_LINK_VERSION = 1,
    RW_LINK_ANSWER_US = 10000000, /* then it tries again on a new socket */
    RW_LINK_FIRST_ATTEMPTS = 5,   /* a wrong URL should be reported soon */
    RW_LINK_RESYNC_US = 2000000,
    RW_LINK_PAUSE_US = 50000,
    RW_LINK_PAUSE_DOUBLINGS_MAX = 4,
};

/* A ClientFrame whose body is `field`; CASE is the same name in capitals. */
#define RW_LINK_FRAME(CASE, field, body)                                                           \
    (&(RwClient__ClientFrame){PROTOBUF_C_MESSAGE_INIT(&rw_client__client_frame__descriptor),       \
                              .body_case = RW_CLIENT__CLIENT_FRAME__BODY_##CASE, .field = (body)})

/* How long to wait after so many failures in a row. The seed keeps clients apart. */
static inline int64_t rw_link_pause_us(unsigned attempts, uint64_t seed) {
    uint64_t pause_us = (uint64_t)RW_LINK_PAUSE_US << RW_MIN(attempts, RW_LINK_PAUSE_DOUBLINGS_MAX);
    return (int64_t)(pause_us - rw_mix(seed + attempts) % (pause_us / 2));
}

/* True if the same thing may work later. */
static inline bool rw_link_error_passes(RwClient__ErrorCode code) {
    return code == RW_CLIENT__ERROR_CODE__ERROR_CODE_UNAVAILABLE ||
           code == RW_CLIENT__ERROR_CODE__ERROR_CODE_TIMEOUT ||
           code == RW_CLIENT__ERROR_CODE__ERROR_CODE_RATE_LIMITED ||
           code == RW_CLIENT__ERROR_CODE__ERROR_CODE_TOO_SLOW ||
           code == RW_CLIENT__ERROR_CODE__ERROR_CODE_GOING_AWAY;
}
