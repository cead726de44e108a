#include "runtime/loop.h"

#include "base/assert.h"
#include "base/memory.h"
#include "call/port.h"

#include <sys/timerfd.h>
#include <unistd.h>

int64_t rw_clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * RW_SECOND + now.tv_nsec / 1000;
}

uv_poll_t *rw_poll_create(uv_loop_t *loop, int fd, void *data) {
    uv_poll_t *poll = RW_NEW(uv_poll_t);
    RW_ASSERT(uv_poll_init(loop, poll, fd) == 0);
    poll->data = data;
    return poll;
}

uv_timer_t *rw_timer_create(uv_loop_t *loop, void *data) {
    uv_timer_t *timer = RW_NEW(uv_timer_t);
    uv_timer_init(loop, timer);
    timer->data = data;
    return timer;
}

/* The descriptor is never read: setting it again clears it, which saves a system call. */
static void on_alarm(uv_poll_t *poll, int status, int events) {
    rw_alarm *alarm = poll->data;
    alarm->ring(alarm->user);
}

void rw_alarm_open(rw_alarm *alarm, uv_loop_t *loop, void (*ring)(void *user), void *user) {
    *alarm = (rw_alarm){.set_us = RW_NEVER, .ring = ring, .user = user};
    alarm->fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    RW_ASSERT(alarm->fd >= 0);
    alarm->poll = rw_poll_create(loop, alarm->fd, alarm);
    uv_poll_start(alarm->poll, UV_READABLE, on_alarm);
}

void rw_alarm_set(rw_alarm *alarm, int64_t due_us) {
    if (due_us == alarm->set_us)
        return;
    alarm->set_us = due_us;
    int64_t at_us = due_us == RW_NEVER ? 0 : RW_MAX(due_us, 1); /* 0 disarms */
    struct itimerspec when = {.it_value = {at_us / RW_SECOND, at_us % RW_SECOND * 1000}};
    RW_ASSERT(timerfd_settime(alarm->fd, TFD_TIMER_ABSTIME, &when, NULL) == 0);
}

void rw_alarm_close(rw_alarm *alarm) {
    rw_poll_destroy(&alarm->poll);
    close(alarm->fd);
}
