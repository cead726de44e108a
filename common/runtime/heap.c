#include "runtime/heap.h"

#include "base/assert.h"
#include "runtime/usage.h"

#include <malloc.h>

#define BUSY_SHARE_MIN 0.01

enum {
    FALL = 4,
    /* By then the log has forgotten the rooms that have gone, and no longer pins their pages. */
    LULLS_TO_TRIM = 4,
};

void rw_heap_start(rw_heap *heap, int64_t now_us) {
    *heap = (rw_heap){now_us, rw_usage_of_thread().ran_us};
}

bool rw_heap_judge(rw_heap *heap, double share) {
    bool fallen = heap->peak >= BUSY_SHARE_MIN && share * FALL < heap->peak;
    heap->lulls = fallen ? heap->lulls + 1 : 0;
    bool trims = heap->lulls == LULLS_TO_TRIM;
    heap->peak = trims ? share : RW_MAX(heap->peak, share);
    heap->lulls %= LULLS_TO_TRIM;
    return trims;
}

void rw_heap_update(rw_heap *heap, int64_t now_us) {
    int64_t ran_us = rw_usage_of_thread().ran_us;
    double share = (double)(ran_us - heap->ran_us) / (double)RW_MAX(now_us - heap->since_us, 1);
    if (rw_heap_judge(heap, share)) {
        malloc_trim(0);
        ran_us = rw_usage_of_thread().ran_us; /* or the trim would pass for a busy time */
    }
    heap->since_us = now_us;
    heap->ran_us = ran_us;
}
