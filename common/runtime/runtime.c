/* A callback only notes that a turn is owed. The turn itself runs just before the loop would sleep:
 * it reads the bus, steps the core once, and sends all the output together. */
#include "runtime/runtime.h"

#include "base/assert.h"
#include "base/memory.h"
#include "runtime/health.h"
#include "runtime/process.h"
#include "wire/wire.h"

#include <signal.h>
#include <unistd.h>

enum {
    STORE_TIMEOUT_MS = 5000,
    CLOSE_TIMEOUT_MS = 500,
};

static const int stop_signals[] = {SIGTERM, SIGINT};

uv_loop_t *rw_runtime_loop(rw_runtime *runtime) {
    return &runtime->loop;
}

static void stay_awake(uv_idle_t *idle) {
}

void *rw_runtime_enter(rw_runtime *runtime) {
    runtime->port.now_us = rw_clock_us();
    if (runtime->phase != RW_PHASE_CLOSED && !uv_is_active((uv_handle_t *)&runtime->awake)) {
        runtime->woken_us = runtime->port.now_us;
        uv_idle_start(&runtime->awake, stay_awake);
    }
    return runtime->core;
}

static void wake(void *user) {
    rw_runtime_enter(user);
}

static void refresh_members(void *user) {
    rw_runtime *runtime = user;
    rw_lease_refresh(runtime->lease);
}

static void on_message(void *user, const rw_sender *from, const RwBus__Message *message) {
    rw_runtime *runtime = user;
    if (message->body_case == RW_BUS__MESSAGE__BODY_ANNOUNCE)
        refresh_members(runtime);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_LOG)
        rw_journal_receive(runtime, rw_wire_bytes(message->log->lines));
    else if (rw_runtime_enter(runtime))
        runtime->def->core->message(runtime->core, from, message);
}

static bool port_send(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    return rw_bus_send(((rw_runtime *)port)->bus, to, lane, message);
}

static void port_store(rw_port *port, const rw_script *script, const rw_bytes *arguments,
                       size_t count, rw_store_done *done, void *user) {
    rw_redis *store = ((rw_runtime *)port)->store;
    if (store) /* it is gone while the core is being destroyed */
        rw_redis_run(store, script, arguments, count, done, user);
}

void rw_runtime_log_summaries(rw_runtime *runtime) {
    if (!runtime->store)
        return;
    rw_journal_report(&runtime->journal);
    if (rw_runtime_enter(runtime))
        runtime->def->core->summary(runtime->core);
    rw_bus_stats bus = rw_bus_take_stats(runtime->bus);
    rw_redis_stats store = rw_redis_take_stats(runtime->store);
    rw_journal_stats log = rw_journal_take_stats(&runtime->journal);
    rw_meter_log(&runtime->meter, &runtime->port, &runtime->load, &bus, &store, &log);
    rw_journal_ship(runtime);
}

static void on_summary(uv_timer_t *timer) {
    rw_runtime *runtime = timer->data;
    rw_heap_update(&runtime->heap, rw_clock_us());
    rw_runtime_log_summaries(runtime);
}

static void on_signal(uv_signal_t *handle, int number) {
    rw_shutdown_begin(handle->data, number == SIGINT ? "SIGINT" : "SIGTERM");
}

static int64_t step_core(rw_runtime *runtime) {
    if (!rw_runtime_enter(runtime))
        return RW_NEVER;
    rw_shutdown_drain(runtime);
    int64_t now_us = runtime->port.now_us;
    if (runtime->core_due_us <= now_us)
        rw_histogram_add(&runtime->meter.late_us, now_us - runtime->core_due_us);
    int64_t due_us = runtime->def->core->step(runtime->core);
    runtime->core_due_us = RW_MAX(due_us, now_us);
    return due_us;
}

static void follow_load(rw_runtime *runtime, int64_t now_us) {
    if (!rw_load_update(&runtime->load, now_us))
        return;
    runtime->port.at_capacity = runtime->load.at_capacity;
    rw_lease_mark_capacity(runtime->lease, runtime->load.at_capacity);
}

static void on_turn(uv_prepare_t *prepare) {
    rw_runtime *runtime = prepare->data;
    if (runtime->watchdog)
        rw_watchdog_beat(runtime->watchdog);
    if (!uv_is_active((uv_handle_t *)&runtime->awake))
        return;
    /* Before there is a core, messages wait in the socket. Afterwards they are thrown away. */
    bool listening = runtime->core || runtime->phase != RW_PHASE_RUNNING;
    bool unread = listening && rw_bus_receive(runtime->bus, false);
    int64_t core_due_us = step_core(runtime);
    int64_t woken_us = runtime->woken_us;
    uv_idle_stop(&runtime->awake);

    int64_t bus_due_us = rw_bus_flush(runtime->bus);
    if (runtime->store)
        rw_redis_flush(runtime->store);
    int64_t phase_due_us = rw_shutdown_advance(runtime, bus_due_us == RW_NEVER);
    int64_t due_us = RW_MIN(core_due_us, RW_MIN(bus_due_us, phase_due_us));
    int64_t now_us = rw_clock_us();
    rw_histogram_add(&runtime->meter.turn_us, now_us - woken_us);
    if (runtime->core)
        follow_load(runtime, now_us);
    if (runtime->phase == RW_PHASE_CLOSED)
        uv_stop(&runtime->loop);
    else if (unread || due_us <= now_us)
        wake(runtime);
    else
        rw_alarm_set(&runtime->alarm, due_us);
}

static void open_loop(rw_runtime *runtime) {
    uv_loop_t *loop = &runtime->loop;
    RW_ASSERT(uv_loop_init(loop) == 0);
    uv_idle_init(loop, &runtime->awake);
    uv_prepare_init(loop, &runtime->turn);
    runtime->turn.data = runtime;
    uv_prepare_start(&runtime->turn, on_turn);
    for (size_t i = 0; i < RW_COUNT_OF(stop_signals); i++) {
        uv_signal_init(loop, &runtime->signals[i]);
        runtime->signals[i].data = runtime;
        uv_signal_start(&runtime->signals[i], on_signal, stop_signals[i]);
    }
    rw_alarm_open(&runtime->alarm, loop, wake, runtime);
    runtime->summary = rw_timer_create(loop, runtime);
    uint64_t summary_ms = (uint64_t)runtime->settings.summary_ms;
    uv_timer_start(runtime->summary, on_summary, summary_ms, summary_ms);
    rw_meter_start(&runtime->meter);
    rw_heap_start(&runtime->heap, rw_clock_us());
    rw_load_start(&runtime->load, runtime->settings.max_load_percent, rw_clock_us());
}

/* False after logging why. */
static bool open_connections(rw_runtime *runtime) {
    const rw_runtime_settings *settings = &runtime->settings;
    const rw_service_def *def = runtime->def;
    rw_bus_def bus = {runtime->port.self, settings->bind_ip, wake,   on_message,
                      rw_membership_gap,  refresh_members,   runtime};
    bus.secret = *settings->secret.text ? settings->secret.text : NULL;
    runtime->bus = rw_bus_create(&runtime->loop, &bus);
    if (!runtime->bus) {
        RW_LOG_ERROR("bind_failed", RW_TEXT("address", settings->bind_ip),
                     RW_TEXT("reason", strerror(errno)));
        return false;
    }
    if (def->frontend.open && !def->frontend.open(runtime, def->settings))
        return false;
    rw_redis_def store = {settings->redis, STORE_TIMEOUT_MS, rw_membership_store_changed, wake,
                          runtime};
    runtime->store = rw_redis_create(&runtime->loop, &store);
    rw_lease_def lease = {.self = runtime->port.self,
                          .service = def->service,
                          .redis = settings->redis,
                          .bind_ip = settings->bind_ip,
                          .bus_port = rw_bus_port(runtime->bus),
                          .renewed = rw_membership_renewed,
                          .released = rw_shutdown_lease_released,
                          .user = runtime};
    runtime->lease = rw_lease_create(&runtime->loop, &lease);
    return true;
}

/* A name lookup cannot be cancelled once it runs, and an orderly exit would wait for its thread. */
static void on_close_timeout(uv_timer_t *timer) {
    _exit(*(int *)timer->data);
}

void rw_runtime_close(rw_runtime *runtime, int status) {
    runtime->phase = RW_PHASE_CLOSED;
    rw_journal_close(&runtime->journal);
    rw_lease_destroy(&runtime->lease);
    rw_bus_destroy(&runtime->bus);
    rw_members_free(&runtime->members);
    rw_alarm_close(&runtime->alarm);
    rw_timer_destroy(&runtime->summary);
    uv_close((uv_handle_t *)&runtime->turn, NULL);
    uv_close((uv_handle_t *)&runtime->awake, NULL);
    for (size_t i = 0; i < RW_COUNT_OF(stop_signals); i++) {
        uv_close((uv_handle_t *)&runtime->signals[i], NULL);
        signal(stop_signals[i], SIG_IGN);
    }
    uv_timer_t *timeout = rw_timer_create(&runtime->loop, &status);
    uv_update_time(&runtime->loop);
    uv_timer_start(timeout, on_close_timeout, CLOSE_TIMEOUT_MS, 0);
    uv_unref((uv_handle_t *)timeout);
    uv_run(&runtime->loop, UV_RUN_DEFAULT);
    rw_timer_destroy(&timeout);
    uv_run(&runtime->loop, UV_RUN_DEFAULT);
    uv_loop_close(&runtime->loop);
    free(runtime);
}

static rw_peer random_instance(void) {
    rw_peer id = 0;
    while (!id)
        RW_ASSERT(uv_random(NULL, NULL, &id, sizeof id, 0, NULL) == 0);
    return id;
}

rw_runtime *rw_runtime_open(const rw_service_def *def, const rw_runtime_settings *settings) {
    signal(SIGPIPE, SIG_IGN);
    rw_runtime *runtime = RW_NEW(rw_runtime);
    runtime->port = (rw_port){.self = random_instance(),
                              .send = port_send,
                              .store = port_store,
                              .stopwatch_us = rw_clock_us};
    runtime->def = def;
    runtime->settings = *settings;
    runtime->core_due_us = RW_NEVER;
    open_loop(runtime);
    rw_journal_open(runtime);
    if (open_connections(runtime))
        return runtime;
    rw_runtime_close(runtime, RW_EXIT_BAD);
    return NULL;
}

static int run(const rw_service_def *def, const rw_runtime_settings *settings) {
    rw_runtime *runtime = rw_runtime_open(def, settings);
    if (!runtime)
        return RW_EXIT_BAD;
    if (settings->watchdog_ms)
        runtime->watchdog = rw_watchdog_create(settings->watchdog_ms);
    uv_run(&runtime->loop, UV_RUN_DEFAULT);
    rw_watchdog_destroy(&runtime->watchdog);
    if (settings->health_file)
        unlink(settings->health_file);
    rw_journal_finish(runtime);
    rw_runtime_close(runtime, RW_EXIT_OK);
    return RW_EXIT_OK;
}

int rw_runtime_main(const rw_service_def *def, int argc, char **argv) {
    rw_runtime_settings settings;
    int status = RW_EXIT_OK;
    if (!rw_runtime_settings_parse(def, argc, argv, &settings, &status))
        return status;
    return settings.check_health ? rw_health_check(settings.health_file) : run(def, &settings);
}
