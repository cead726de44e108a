/* Late flushes are not the measure. They show only once players suffer, and a timer that is away
 * causes them too. The kernel's counts show the end coming, and cost a turn nothing. */
#include "runtime/load.h"

#include "base/assert.h"
#include "base/log.h"
#include "call/port.h"

#define WINDOW_US RW_SECOND

enum {
    /* One long turn, such as a pack's loading, falls into a single window however long it is. */
    WINDOWS_TO_CHANGE = 3,
};

/* A process that runs less than this gets its core promptly, however busy others keep it. */
static bool is_heavy(int64_t window_us, rw_thread_usage used) {
    return used.ran_us >= window_us / 4;
}

/* Processes that share a core take turns, so it can be spent though each of them often sleeps. */
int64_t rw_load_percent(int64_t window_us, rw_thread_usage used, int64_t idle_us) {
    int64_t needed_us = used.ran_us + used.waited_us;
    if (idle_us >= 0 && is_heavy(window_us, used))
        needed_us = RW_MAX(needed_us, window_us - idle_us);
    return RW_MIN(needed_us * 100 / window_us, 100);
}

bool rw_load_judge(rw_load *load, int64_t percent) {
    load->percent = percent;
    bool contrary = load->at_capacity ? percent * 8 < load->max_percent * 7
                                      : load->max_percent && percent >= load->max_percent;
    load->contrary = contrary ? load->contrary + 1 : 0;
    if (load->contrary < WINDOWS_TO_CHANGE)
        return false;
    load->contrary = 0;
    load->at_capacity = !load->at_capacity;
    if (load->at_capacity)
        RW_LOG_WARN("capacity_reached", RW_INT("load_percent", percent),
                    RW_INT("max_load_percent", load->max_percent));
    else
        RW_LOG_INFO("capacity_regained", RW_INT("load_percent", percent));
    return true;
}

void rw_load_start(rw_load *load, int64_t max_percent, int64_t now_us) {
    *load = (rw_load){max_percent, .since_us = now_us, .thread = rw_usage_of_thread()};
}

bool rw_load_update(rw_load *load, int64_t now_us) {
    int64_t window_us = now_us - load->since_us;
    if (window_us < WINDOW_US)
        return false;
    rw_thread_usage thread = rw_usage_of_thread();
    rw_thread_usage used = {thread.ran_us - load->thread.ran_us,
                            thread.waited_us - load->thread.waited_us};
    int64_t idle_us = is_heavy(window_us, used) ? rw_usage_idle_us() : 0;
    /* A reading fails when descriptors run out, and a count may then seem to jump for a window. */
    used.waited_us = RW_MAX(used.waited_us, 0);
    int64_t percent =
        rw_load_percent(window_us, used, idle_us && load->idle_us ? idle_us - load->idle_us : -1);
    load->since_us = now_us;
    load->idle_us = idle_us;
    load->thread = thread;
    return rw_load_judge(load, percent);
}
