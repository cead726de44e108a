/* How much of its time the loop needs, and whether the process is therefore at capacity. */
#pragma once
#include "runtime/usage.h"

#include <stdbool.h>

typedef struct {
    int64_t max_percent; /* with 0 it is never at capacity */
    int64_t percent;     /* in the last window */
    bool at_capacity;
    unsigned contrary; /* windows in a row that spoke against `at_capacity` */

    /* At the start of this window. `idle_us` is 0 if it was not read. */
    int64_t since_us, idle_us;
    rw_thread_usage thread;
} rw_load;

void rw_load_start(rw_load *load, int64_t max_percent, int64_t now_us);
/* For each turn of the loop. True if `at_capacity` has changed, which it logs. */
bool rw_load_update(rw_load *load, int64_t now_us);

/* The two halves of that. The first takes what grew in a window; `idle_us` is -1 if unknown. */
int64_t rw_load_percent(int64_t window_us, rw_thread_usage used, int64_t idle_us);
bool rw_load_judge(rw_load *load, int64_t percent);
