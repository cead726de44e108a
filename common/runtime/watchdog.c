#include "runtime/watchdog.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

enum {
    LOOKS_A_LIMIT = 8,
    LOG_PATIENCE_S = 2,
};

struct rw_watchdog {
    int64_t limit_ms;
    pthread_t watched;
    clockid_t cpu_clock;
    atomic_uint beats;
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t stop;
    bool stopping;
};

static int64_t cpu_ms(const rw_watchdog *watchdog) {
    struct timespec used = {0};
    clock_gettime(watchdog->cpu_clock, &used);
    return used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* The signal goes to the stuck thread, so that a core dump shows where it was. The alarm ends the
 * process if the log cannot be written. */
static void bite(const rw_watchdog *watchdog, int64_t spent_ms) {
    alarm(LOG_PATIENCE_S);
    RW_LOG_FATAL("loop_stuck", RW_INT("cpu_ms", spent_ms),
                 RW_TEXT("reason", "one turn of the loop has used more CPU than --watchdog-ms "
                                   "allows, so the process ends"));
    pthread_kill(watchdog->watched, SIGABRT);
}

static void watch(void *user) {
    rw_watchdog *watchdog = user;
    unsigned seen = atomic_load(&watchdog->beats);
    int64_t seen_ms = cpu_ms(watchdog);
    uv_mutex_lock(&watchdog->mutex);
    while (!watchdog->stopping) {
        uv_cond_timedwait(&watchdog->stop, &watchdog->mutex,
                          (uint64_t)watchdog->limit_ms * 1000000 / LOOKS_A_LIMIT);
        /* Read first, so that time is never charged to a turn that has ended. */
        int64_t used_ms = cpu_ms(watchdog);
        unsigned beats = atomic_load(&watchdog->beats);
        if (beats != seen) {
            seen = beats;
            seen_ms = cpu_ms(watchdog);
        } else if (used_ms - seen_ms >= watchdog->limit_ms) {
            bite(watchdog, used_ms - seen_ms);
            break;
        }
    }
    uv_mutex_unlock(&watchdog->mutex);
}

rw_watchdog *rw_watchdog_create(int64_t limit_ms) {
    rw_watchdog *watchdog = RW_NEW(rw_watchdog);
    watchdog->limit_ms = limit_ms;
    watchdog->watched = pthread_self();
    RW_ASSERT(pthread_getcpuclockid(watchdog->watched, &watchdog->cpu_clock) == 0);
    RW_ASSERT(uv_mutex_init(&watchdog->mutex) == 0 && uv_cond_init(&watchdog->stop) == 0);
    RW_ASSERT(uv_thread_create(&watchdog->thread, watch, watchdog) == 0);
    return watchdog;
}

void rw_watchdog_destroy(rw_watchdog **destroyed) {
    rw_watchdog *watchdog = *destroyed;
    if (!watchdog)
        return;
    uv_mutex_lock(&watchdog->mutex);
    watchdog->stopping = true;
    uv_cond_signal(&watchdog->stop);
    uv_mutex_unlock(&watchdog->mutex);
    uv_thread_join(&watchdog->thread);
    uv_cond_destroy(&watchdog->stop);
    uv_mutex_destroy(&watchdog->mutex);
    free(watchdog);
    *destroyed = NULL;
}

void rw_watchdog_beat(rw_watchdog *watchdog) {
    atomic_fetch_add_explicit(&watchdog->beats, 1, memory_order_relaxed);
}
