/* The time from a bot's input to the first update that reflects it. */
#pragma once
#include "base/vec.h"

#include <stdint.h>

/* An rw_histogram's buckets are 4 ms wide at one flush period, which hides what a server adds. */
enum {
    RW_LAG_STEP_US = 100,
    RW_LAG_STEPS = 10000,
};

/* Of all bots. */
typedef struct {
    int64_t since_us; /* inputs sent before this are not counted */
    uint64_t count;
    int64_t max_us;
    uint64_t steps[RW_LAG_STEPS + 1];
} rw_lags;

/* Of one bot. */
typedef struct {
    uint32_t sequence;       /* of the last that was sent */
    RW_VEC(int64_t) sent_us; /* of those that no update has reflected yet, oldest first */
} rw_inputs;

/* Numbers from 1 again, as after a Join. */
void rw_inputs_restart(rw_inputs *inputs);
/* Returns the new input's sequence. */
uint32_t rw_inputs_send(rw_inputs *inputs, int64_t now_us);
/* Counts every waiting input up to `sequence`. */
void rw_inputs_applied(rw_inputs *inputs, uint32_t sequence, int64_t now_us, rw_lags *lags);
/* Never less than the true percentile. 0 if there are none. */
int64_t rw_lags_percentile(const rw_lags *lags, unsigned percent);
