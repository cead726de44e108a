/* What the process has used, logged as `process_summary`. */
#pragma once
#include "runtime/journal.h"
#include "runtime/link.h"
#include "runtime/load.h"
#include "runtime/redis.h"

typedef struct {
    int64_t since_us, cpu_us;
    rw_histogram turn_us; /* from being woken to having sent the output */
    rw_histogram late_us; /* from a core's deadline to its step */
} rw_meter;

void rw_meter_start(rw_meter *meter);
/* Logs the period since the start, and starts the next. */
void rw_meter_log(rw_meter *meter, const rw_port *port, const rw_load *load,
                  const rw_bus_stats *bus, const rw_redis_stats *store,
                  const rw_journal_stats *log);
