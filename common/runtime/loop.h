/* What libuv lacks: a microsecond clock, an alarm on that clock, and handles that can be dropped.
 */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <uv.h>

/* Monotonic. */
int64_t rw_clock_us(void);
static inline int64_t rw_clock_ms(void) {
    return rw_clock_us() / 1000;
}

/* libuv closes a handle only later, so these live on the heap and their owner need not wait. */
uv_poll_t *rw_poll_create(uv_loop_t *loop, int fd, void *data);
uv_timer_t *rw_timer_create(uv_loop_t *loop, void *data);

static inline void rw_loop_free_handle(uv_handle_t *handle) {
    free(handle);
}

/* The descriptor may be closed straight afterwards, and not before. Harmless if NULL. */
static inline void rw_poll_destroy(uv_poll_t **poll) {
    if (*poll)
        uv_close((uv_handle_t *)*poll, rw_loop_free_handle);
    *poll = NULL;
}

static inline void rw_timer_destroy(uv_timer_t **timer) {
    if (*timer)
        uv_close((uv_handle_t *)*timer, rw_loop_free_handle);
    *timer = NULL;
}

/* Wakes the loop at a given microsecond, never earlier. libuv's own timers count whole ms. */
typedef struct {
    int fd;
    uv_poll_t *poll;
    int64_t set_us;
    void (*ring)(void *user);
    void *user;
} rw_alarm;

void rw_alarm_open(rw_alarm *alarm, uv_loop_t *loop, void (*ring)(void *user), void *user);
/* RW_NEVER silences it. Once due, it rings in every turn of the loop until it is set again. */
void rw_alarm_set(rw_alarm *alarm, int64_t due_us);
void rw_alarm_close(rw_alarm *alarm);
