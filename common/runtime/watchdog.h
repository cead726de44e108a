/* Ends a process whose loop is stuck computing, so that it is started again.
 *
 * It counts the CPU time of the loop's own thread, so a process that is frozen, starved or waiting
 * never trips it. */
#pragma once
#include <stdint.h>

typedef struct rw_watchdog rw_watchdog;

/* Watches the calling thread, and aborts once that has used `limit_ms` of CPU with no beat. */
rw_watchdog *rw_watchdog_create(int64_t limit_ms);
void rw_watchdog_destroy(rw_watchdog **watchdog);
/* Once in each turn of the loop. It makes no system call. */
void rw_watchdog_beat(rw_watchdog *watchdog);
