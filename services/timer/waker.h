/* Wakes hibernating rooms whose earliest job is due.
 *
 * It only reads rw:deadlines. The claim that wakes a room removes its entry, and until then the
 * Wake is repeated, so a timer or a room process may die at any point. */
#pragma once
#include "base/map.h"
#include "call/port.h"

typedef struct {
    rw_port *port;
    bool reading;
    /* A pass reads every due entry, a page at a time. */
    size_t pass_rank;  /* where the next page starts; 0 between passes */
    bool pass_woke;    /* this pass has sent a Wake */
    int64_t wanted_us; /* when the next pass should start */
    int64_t rested_us; /* no read starts before this */
    int64_t utc_offset_us;
    rw_map woken; /* entries that need no other Wake before `forget_us` */
    int64_t forget_us;
    uint64_t wakes, failed_reads; /* for the summary, which resets them */
} rw_waker;

void rw_waker_init(rw_waker *waker, rw_port *port);
void rw_waker_free(rw_waker *waker);

/* Makes sure of a read at this time, or at once if it is past. */
void rw_waker_expect(rw_waker *waker, int64_t due_utc_ms);
/* Returns when to step next. */
int64_t rw_waker_step(rw_waker *waker);
