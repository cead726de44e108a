/* One process that has jobs here: its clock, its jobs, and the answers that it is owed. */
#pragma once
#include "base/histogram.h"
#include "call/port.h"
#include "jobs.h"
#include "roomwire/bus/v1/calls.pb-c.h"

typedef struct {
    uint64_t scheduled, duplicates, cancelled, fired, refused, stalls;
    rw_histogram lateness_us;
} rw_timer_counts;

typedef struct {
    rw_port *port;
    rw_timer_counts *counts;
    rw_peer peer;
    rw_timer_jobs jobs;
    int64_t offset_us;   /* our clock minus theirs; never less than the truth */
    int64_t measured_us; /* when the offset was last set */
    int64_t clock_us;    /* theirs, as last shown to the queue */
    rw_firing unsent;    /* what `send` refused, unless its key is 0 */
} rw_caller;

void rw_caller_init(rw_caller *caller, rw_port *port, rw_timer_counts *counts,
                    const rw_sender *from);
void rw_caller_free(rw_caller *caller);

/* Every message tells something of the caller's clock. */
void rw_caller_heard(rw_caller *caller, int64_t sent_us);
/* Returns NULL, or why the request is refused. */
const char *rw_caller_request(rw_caller *caller, uint64_t key, const RwBus__TimerRequest *request,
                              int64_t sent_us);
void rw_caller_cancel(rw_caller *caller, uint64_t key);
/* Answers a bounded number of due jobs. Returns when to step next, on our clock. */
int64_t rw_caller_step(rw_caller *caller);
