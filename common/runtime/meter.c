#include "runtime/meter.h"

#include "base/assert.h"
#include "base/log.h"
#include "runtime/loop.h"

/* Of all threads, since ZeroMQ does its share of the work in its own. */
static int64_t cpu_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * RW_SECOND + used.tv_nsec / 1000;
}

void rw_meter_start(rw_meter *meter) {
    *meter = (rw_meter){rw_clock_us(), cpu_us()};
}

void rw_meter_log(rw_meter *meter, const rw_port *port, const rw_load *load,
                  const rw_bus_stats *bus, const rw_redis_stats *store,
                  const rw_journal_stats *log) {
    rw_meter ended = *meter;
    rw_meter_start(meter);
    int64_t period_us = RW_MAX(meter->since_us - ended.since_us, 1);
    int64_t used_us = meter->cpu_us - ended.cpu_us;
    int64_t hundredths = used_us * 10000 / period_us;
    size_t rss_bytes = 0;
    uv_resident_set_memory(&rss_bytes);
    RW_LOG_INFO(
        "process_summary", RW_INT("period_ms", period_us / RW_MS), RW_INT("cpu_us", used_us),
        RW_FLOAT("cpu_percent", (double)hundredths / 100), RW_INT("rss_bytes", rss_bytes),
        RW_INT("load_percent", load->percent), RW_BOOL("at_capacity", load->at_capacity),
        RW_INT("members", port->member_count), RW_HISTOGRAM("turn_us", &ended.turn_us),
        RW_HISTOGRAM("step_lateness_us", &ended.late_us),
        RW_INT("bus_messages_sent", bus->messages_sent),
        RW_INT("bus_envelopes_sent", bus->envelopes_sent),
        RW_INT("bus_bytes_sent", bus->bytes_sent),
        RW_INT("bus_messages_received", bus->messages_received),
        RW_INT("bus_envelopes_received", bus->envelopes_received),
        RW_INT("bus_bytes_received", bus->bytes_received),
        RW_INT("bus_messages_refused", bus->messages_refused),
        RW_INT("bus_envelopes_expired", bus->envelopes_expired),
        RW_INT("bus_envelopes_discarded", bus->envelopes_discarded), RW_INT("bus_gaps", bus->gaps),
        RW_BOOL("redis_up", port->store_up), RW_INT("redis_requests", store->requests),
        RW_INT("redis_failures", store->failures), RW_INT("redis_bytes", store->bytes),
        RW_HISTOGRAM("redis_latency_us", &store->latency_us),
        RW_INT("log_lines_dropped", log->lines_dropped),
        RW_INT("log_lines_suppressed", log->lines_suppressed),
        RW_INT("log_copies_dropped", log->copies_dropped), RW_TEXT("version", RW_VERSION));
}
