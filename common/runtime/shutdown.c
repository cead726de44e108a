/* From a signal to the exit. Every phase has a deadline, and together they stay under the ten
 * seconds after which Docker kills. */
#include "base/assert.h"
#include "runtime/process.h"

/* Without Redis nothing can be handed over, so draining ends once it has been away this long. */
#define OUTAGE_PATIENCE_US RW_SECOND

/* Draining runs on the time that marking has left. */
static const int64_t phase_limits_us[] = {
    [RW_PHASE_MARKING] = 8 * RW_SECOND,
    [RW_PHASE_FLUSHING] = 400 * RW_MS,
    [RW_PHASE_RELEASING] = 500 * RW_MS,
    [RW_PHASE_ANNOUNCING] = 100 * RW_MS,
    [RW_PHASE_CLOSED] = 0,
};

static void enter_phase(rw_runtime *runtime, rw_process_phase phase) {
    rw_runtime_enter(runtime);
    runtime->phase = phase;
    if (phase != RW_PHASE_DRAINING)
        runtime->phase_ends_us = runtime->port.now_us + phase_limits_us[phase];
}

void rw_shutdown_begin(rw_runtime *runtime, const char *signal_name) {
    if (runtime->phase != RW_PHASE_RUNNING)
        return;
    RW_LOG_INFO("stopping", RW_TEXT("signal", signal_name));
    enter_phase(runtime, runtime->core ? RW_PHASE_MARKING : RW_PHASE_FLUSHING);
    runtime->store_seen_us = runtime->port.now_us;
    if (runtime->core)
        rw_lease_mark_draining(runtime->lease);
}

void rw_shutdown_drain(rw_runtime *runtime) {
    if (runtime->phase != RW_PHASE_MARKING && runtime->phase != RW_PHASE_DRAINING)
        return;
    const rw_port *port = &runtime->port;
    const rw_member *self = rw_port_member(port, port->self);
    if (!port->store_up || (self && self->draining))
        enter_phase(runtime, RW_PHASE_DRAINING);
    if (port->store_up)
        runtime->store_seen_us = port->now_us;

    bool (*drain)(void *core) = runtime->def->core->drain;
    if (runtime->phase == RW_PHASE_DRAINING && (!drain || drain(runtime->core))) {
        enter_phase(runtime, RW_PHASE_FLUSHING);
    } else if (port->now_us >= runtime->phase_ends_us ||
               port->now_us >= runtime->store_seen_us + OUTAGE_PATIENCE_US) {
        RW_LOG_WARN("drain_abandoned",
                    RW_TEXT("reason", port->store_up ? "out of time" : "Redis is away"));
        enter_phase(runtime, RW_PHASE_FLUSHING);
    }
}

static void end_core(rw_runtime *runtime) {
    const rw_service_def *def = runtime->def;
    rw_runtime_log_summaries(runtime);
    rw_redis_destroy(&runtime->store);
    void *core = rw_runtime_enter(runtime);
    runtime->core = NULL;
    if (core)
        def->core->destroy(core);
    if (def->frontend.close)
        def->frontend.close(runtime, def->settings);
}

void rw_shutdown_lease_released(void *user) {
    rw_runtime *runtime = user;
    if (runtime->phase != RW_PHASE_RELEASING)
        return;
    rw_membership_announce(runtime);
    enter_phase(runtime, RW_PHASE_ANNOUNCING);
}

int64_t rw_shutdown_advance(rw_runtime *runtime, bool bus_empty) {
    if (runtime->phase == RW_PHASE_RUNNING)
        return RW_NEVER;
    bool overdue = runtime->port.now_us >= runtime->phase_ends_us;
    if (runtime->phase <= RW_PHASE_DRAINING && !runtime->port.store_up)
        return RW_MIN(runtime->phase_ends_us, runtime->store_seen_us + OUTAGE_PATIENCE_US);
    if (runtime->phase == RW_PHASE_FLUSHING &&
        (overdue || (bus_empty && !rw_redis_in_flight(runtime->store)))) {
        end_core(runtime);
        enter_phase(runtime, RW_PHASE_RELEASING);
        rw_lease_release(runtime->lease);
    } else if ((runtime->phase == RW_PHASE_RELEASING && overdue) ||
               (runtime->phase == RW_PHASE_ANNOUNCING && (overdue || bus_empty))) {
        enter_phase(runtime, RW_PHASE_CLOSED);
    }
    return runtime->phase_ends_us;
}
