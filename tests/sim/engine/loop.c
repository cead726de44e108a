/* Stands in for libuv and for common/runtime/loop.c: each node has a loop on the virtual clock.
 * No time passes within a turn. Waking takes a random moment, which orders the nodes. */
#include "runtime/loop.h"

#include "base/assert.h"
#include "base/memory.h"
#include "engine/node.h"

#include <signal.h>

enum {
    WAKE_US_MIN = 5,
    WAKE_US_MAX = 150,
    /* More turns than this in one second, and the process is spinning. */
    TURNS_A_SECOND_MAX = 5000,
};

struct sim_handle {
    uv_handle_t *uv;
    sim_node *node;
    bool active, closing;
    int64_t due_us, repeat_us; /* of a timer, on the world's clock */
    int descriptor, events;    /* of a poll */
    union {
        uv_timer_cb timer;
        uv_poll_cb poll;
        uv_prepare_cb prepare;
        uv_signal_cb signal;
    };
    uv_close_cb closed;
};

typedef struct {
    sim_node *node;
    int ready;
} descriptor_state;

static RW_VEC(descriptor_state) descriptors;

static sim_handle *own(const void *uv) {
    return ((const uv_handle_t *)uv)->u.reserved[0];
}

static int open_handle(void *uv, uv_handle_type type) {
    sim_handle *handle = RW_NEW(sim_handle);
    *handle = (sim_handle){uv, sim_current};
    handle->uv->type = type;
    handle->uv->u.reserved[0] = handle;
    RW_PUSH(sim_current->handles, handle);
    return 0;
}

static int set_active(void *uv, bool active) {
    own(uv)->active = active;
    return 0;
}

static int ready_events(const sim_handle *handle) {
    if (!handle->active || handle->uv->type != UV_POLL)
        return 0;
    return descriptors.items[handle->descriptor].ready & handle->events;
}

static bool is_running(const sim_handle *handle, uv_handle_type type) {
    return handle->active && handle->uv->type == type;
}

/* A callback may add handles, so these loops go by index. */
static void run_timers(sim_node *node) {
    for (size_t i = 0; i < node->handles.count; i++) {
        sim_handle *handle = node->handles.items[i];
        if (!is_running(handle, UV_TIMER) || handle->due_us > sim_now_us())
            continue;
        handle->active = handle->repeat_us != 0;
        handle->due_us = sim_now_us() + handle->repeat_us;
        handle->timer((uv_timer_t *)handle->uv);
    }
}

static void run_polls(sim_node *node) {
    for (size_t i = 0; i < node->handles.count; i++) {
        sim_handle *handle = node->handles.items[i];
        int events = ready_events(handle);
        if (!events)
            continue;
        descriptors.items[handle->descriptor].ready &= ~events;
        handle->poll((uv_poll_t *)handle->uv, 0, events);
    }
    for (size_t i = 0; i < node->calls.count; i++)
        node->calls.items[i].call(node->calls.items[i].user);
    node->calls.count = 0;
}

static void run_prepares(sim_node *node) {
    for (size_t i = 0; i < node->handles.count; i++)
        if (is_running(node->handles.items[i], UV_PREPARE))
            node->handles.items[i]->prepare((uv_prepare_t *)node->handles.items[i]->uv);
}

static void run_closes(sim_node *node) {
    size_t kept = 0;
    RW_EACH (each, node->handles) {
        sim_handle *handle = *each;
        if (!handle->closing) {
            node->handles.items[kept++] = handle;
            continue;
        }
        if (handle->closed)
            handle->closed(handle->uv);
        free(handle);
    }
    node->handles.count = kept;
}

static int64_t next_due_us(const sim_node *node) {
    int64_t due_us = node->calls.count ? 0 : RW_NEVER;
    RW_EACH (each, node->handles) {
        if (is_running(*each, UV_IDLE) || ready_events(*each))
            return 0;
        if (is_running(*each, UV_TIMER))
            due_us = RW_MIN(due_us, (*each)->due_us);
    }
    return due_us;
}

static void turn(void *user);

static void wake_at(sim_node *node, int64_t due_us) {
    due_us = RW_MAX(due_us, sim_now_us());
    if (due_us == RW_NEVER || node->wake_us <= due_us + WAKE_US_MAX)
        return;
    node->wake_us = due_us + sim_between(WAKE_US_MIN, WAKE_US_MAX);
    sim_after(node->wake_us - sim_now_us(), turn, node);
}

static void check_spinning(sim_node *node) {
    int64_t second = sim_now_us() / RW_SECOND;
    node->turns_this_second = second == node->second ? node->turns_this_second + 1 : 0;
    node->second = second;
    if (node->turns_this_second > TURNS_A_SECOND_MAX)
        sim_fail("no-spinning", "%s never sleeps", node->process.name);
}

static void turn(void *user) {
    sim_node *node = user;
    if (node->wake_us != sim_now_us())
        return;
    node->wake_us = RW_NEVER;
    if (node->process.frozen || node->process.ended)
        return;
    check_spinning(node);
    sim_node_enter(node);
    /* A process that was held up may have been anywhere in its loop. */
    bool timers_first = sim_chance(0.5);
    if (timers_first)
        run_timers(node);
    run_polls(node);
    if (!timers_first)
        run_timers(node);
    run_prepares(node);
    run_closes(node);
    sim_node_leave(node);
    wake_at(node, next_due_us(node));
}

void sim_loop_wake(sim_node *node) {
    if (!node->process.frozen && !node->process.ended)
        wake_at(node, 0);
}

void sim_loop_call(sim_node *node, void (*call)(void *user), void *user) {
    RW_PUSH(node->calls, (sim_call){call, user});
    sim_loop_wake(node);
}

static void take_signal(void *user) {
    RW_EACH (each, sim_current->handles) {
        if (is_running(*each, UV_SIGNAL)) {
            (*each)->signal((uv_signal_t *)(*each)->uv, SIGTERM);
            return;
        }
    }
}

void sim_loop_signal(sim_node *node) {
    sim_loop_call(node, take_signal, NULL);
}

int sim_descriptor_open(void) {
    RW_PUSH(descriptors, (descriptor_state){sim_current});
    return (int)descriptors.count - 1;
}

void sim_descriptor_signal(int descriptor, int events) {
    descriptors.items[descriptor].ready |= events;
    sim_loop_wake(descriptors.items[descriptor].node);
}

/* libuv. */

int uv_loop_init(uv_loop_t *loop) {
    return 0;
}

int uv_loop_close(uv_loop_t *loop) {
    if (sim_current->handles.count)
        sim_fail("clean-exit", "%s left a handle open", sim_current->process.name);
    return 0;
}

/* The runtime calls it only to let its handles close. */
int uv_run(uv_loop_t *loop, uv_run_mode mode) {
    run_closes(sim_current);
    return 0;
}

void uv_stop(uv_loop_t *loop) {
    sim_current->loop_stopped = true;
}

void uv_update_time(uv_loop_t *loop) {
}

void uv_unref(uv_handle_t *handle) {
}

uint64_t uv_now(const uv_loop_t *loop) {
    return (uint64_t)(rw_clock_us() / RW_MS);
}

uint64_t uv_hrtime(void) {
    return (uint64_t)rw_clock_us() * 1000;
}

int uv_random(uv_loop_t *loop, uv_random_t *req, void *buf, size_t buflen, unsigned flags,
              uv_random_cb cb) {
    for (size_t i = 0; i < buflen; i++)
        ((uint8_t *)buf)[i] = (uint8_t)sim_random();
    return 0;
}

int uv_is_active(const uv_handle_t *handle) {
    return own(handle)->active;
}

void uv_close(uv_handle_t *handle, uv_close_cb close_cb) {
    own(handle)->closing = true;
    own(handle)->closed = close_cb;
    set_active(handle, false);
}

int uv_idle_init(uv_loop_t *loop, uv_idle_t *idle) {
    return open_handle(idle, UV_IDLE);
}

int uv_idle_start(uv_idle_t *idle, uv_idle_cb cb) {
    return set_active(idle, true);
}

int uv_idle_stop(uv_idle_t *idle) {
    return set_active(idle, false);
}

int uv_prepare_init(uv_loop_t *loop, uv_prepare_t *prepare) {
    return open_handle(prepare, UV_PREPARE);
}

int uv_prepare_start(uv_prepare_t *prepare, uv_prepare_cb cb) {
    own(prepare)->prepare = cb;
    return set_active(prepare, true);
}

int uv_signal_init(uv_loop_t *loop, uv_signal_t *handle) {
    return open_handle(handle, UV_SIGNAL);
}

int uv_signal_start(uv_signal_t *handle, uv_signal_cb signal_cb, int signum) {
    own(handle)->signal = signal_cb;
    return set_active(handle, true);
}

int uv_timer_start(uv_timer_t *handle, uv_timer_cb cb, uint64_t timeout, uint64_t repeat) {
    own(handle)->timer = cb;
    own(handle)->due_us = sim_now_us() + (int64_t)timeout * RW_MS;
    uv_timer_set_repeat(handle, repeat);
    return set_active(handle, true);
}

void uv_timer_set_repeat(uv_timer_t *handle, uint64_t repeat) {
    own(handle)->repeat_us = (int64_t)repeat * RW_MS;
}

int uv_timer_stop(uv_timer_t *handle) {
    return set_active(handle, false);
}

int uv_poll_start(uv_poll_t *handle, int events, uv_poll_cb cb) {
    own(handle)->poll = cb;
    own(handle)->events = events;
    return set_active(handle, true);
}

int uv_poll_stop(uv_poll_t *poll) {
    return set_active(poll, false);
}

/* runtime/loop.h. */

int64_t rw_clock_us(void) {
    return sim_now_us() + sim_current->clock_offset_us;
}

uv_poll_t *rw_poll_create(uv_loop_t *loop, int fd, void *data) {
    uv_poll_t *poll = RW_NEW(uv_poll_t);
    open_handle(poll, UV_POLL);
    own(poll)->descriptor = fd;
    poll->data = data;
    return poll;
}

uv_timer_t *rw_timer_create(uv_loop_t *loop, void *data) {
    uv_timer_t *timer = RW_NEW(uv_timer_t);
    open_handle(timer, UV_TIMER);
    timer->data = data;
    return timer;
}

static void on_alarm(uv_timer_t *timer) {
    rw_alarm *alarm = timer->data;
    set_active(timer, true);
    alarm->ring(alarm->user);
}

/* Here a timer takes the place of the alarm's poll. */
void rw_alarm_open(rw_alarm *alarm, uv_loop_t *loop, void (*ring)(void *user), void *user) {
    *alarm = (rw_alarm){.poll = (void *)rw_timer_create(loop, alarm), .ring = ring, .user = user};
    own(alarm->poll)->timer = on_alarm;
}

void rw_alarm_set(rw_alarm *alarm, int64_t due_us) {
    set_active(alarm->poll, due_us != RW_NEVER);
    own(alarm->poll)->due_us = due_us - sim_current->clock_offset_us;
}

void rw_alarm_close(rw_alarm *alarm) {
    rw_poll_destroy(&alarm->poll);
}
