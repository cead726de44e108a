/* Where a service's log records go: past the limit on repeats, to standard output and to the
 * gateways. */
#pragma once
#include "runtime/log_repeats.h"
#include "runtime/log_writer.h"
#include "runtime/runtime.h"

typedef struct {
    uint64_t lines_dropped, lines_suppressed, copies_dropped;
} rw_journal_stats;

typedef struct {
    rw_log_sink sink; /* first, so that the sink's functions find the rest */
    rw_log_level level;
    rw_log_writer *writer;
    rw_log_repeats repeats;
    uint64_t unreported; /* lines dropped since the last `log_lines_dropped` */
    rw_buffer copies;
    bool copies_input;
    uv_timer_t *timer; /* runs while there are copies; NULL once the loop is closing */
    rw_journal_stats stats;
} rw_journal;

/* Takes every record from now on, and writes `started`. */
void rw_journal_open(rw_runtime *runtime);
/* Before the summaries: says what has been left out. */
void rw_journal_report(rw_journal *journal);
/* Queues the copies that wait on the bus, and hands them to this process's own core. */
void rw_journal_ship(rw_runtime *runtime);
/* Hands a peer's copies to the core. */
void rw_journal_receive(rw_runtime *runtime, rw_bytes lines);
/* Writes `stopped`, and sends the last copies. */
void rw_journal_finish(rw_runtime *runtime);
/* Waits a moment for the reader. Later records are written directly. */
void rw_journal_close(rw_journal *journal);

/* Since the last call. */
rw_journal_stats rw_journal_take_stats(rw_journal *journal);
