#include "bots/lag.h"

#include "base/assert.h"

#include <string.h>

void rw_inputs_restart(rw_inputs *inputs) {
    inputs->sequence = 0;
    inputs->sent_us.count = 0;
}

uint32_t rw_inputs_send(rw_inputs *inputs, int64_t now_us) {
    RW_PUSH(inputs->sent_us, now_us);
    return ++inputs->sequence;
}

static void add(rw_lags *lags, int64_t lag_us) {
    int64_t step = (lag_us + RW_LAG_STEP_US - 1) / RW_LAG_STEP_US;
    lags->steps[RW_MIN(step, RW_LAG_STEPS)]++;
    lags->count++;
    lags->max_us = RW_MAX(lags->max_us, lag_us);
}

void rw_inputs_applied(rw_inputs *inputs, uint32_t sequence, int64_t now_us, rw_lags *lags) {
    if (sequence > inputs->sequence || inputs->sequence - sequence >= inputs->sent_us.count)
        return;
    size_t waiting = inputs->sequence - sequence;
    size_t applied = inputs->sent_us.count - waiting;
    int64_t *sent_us = inputs->sent_us.items;
    for (size_t i = 0; i < applied; i++)
        if (sent_us[i] >= lags->since_us)
            add(lags, now_us - sent_us[i]);
    memmove(sent_us, sent_us + applied, waiting * sizeof *sent_us);
    inputs->sent_us.count = waiting;
}

int64_t rw_lags_percentile(const rw_lags *lags, unsigned percent) {
    uint64_t seen = 0;
    for (int64_t step = 0; step < RW_LAG_STEPS; step++) {
        seen += lags->steps[step];
        if (seen * 100 >= lags->count * percent)
            return step * RW_LAG_STEP_US;
    }
    return lags->max_us;
}
