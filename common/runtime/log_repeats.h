/* The limit on repeats of one event about one room. See docs/logs.md. */
#pragma once
#include "base/log.h"
#include "base/map.h"
#include "call/port.h"

#define RW_REPEATS_WINDOW_US (10 * RW_SECOND)

enum {
    RW_REPEATS_PROBLEMS_MAX = 20,
    RW_REPEATS_INFO_MAX = 200,
    /* Pairs of an event and a room. Further rooms share the event's own allowance. */
    RW_REPEATS_KINDS_MAX = 1 << 16,
};

/* All zeroes is empty. */
typedef struct {
    rw_map windows;
    uint64_t suppressed; /* in all; the owner may reset it */
} rw_log_repeats;

/* False if the record is to be left out. `event` outlives the table, and `room` may be NULL. */
bool rw_log_repeats_admit(rw_log_repeats *repeats, rw_log_level level, const char *event,
                          const char *room, int64_t now_us);
/* Counts a record that another limit has left out. */
void rw_log_repeats_leave_out(rw_log_repeats *repeats, rw_log_level level, const char *event,
                              const char *room, int64_t now_us);
/* Logs `repeats_suppressed` for the windows that have ended, and forgets them. */
void rw_log_repeats_sweep(rw_log_repeats *repeats, int64_t now_us);
/* Ends every window. */
void rw_log_repeats_free(rw_log_repeats *repeats);
