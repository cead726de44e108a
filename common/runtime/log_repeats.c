#include "runtime/log_repeats.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

/* These are bounded where they are made, and the dashboards need every one. */
static const char *const unlimited[] = {
    "summary",     "process_summary",    "room_load",         "pool_load",
    "worker_load", "repeats_suppressed", "log_lines_dropped",
};

typedef struct {
    uint64_t key;
    const char *event;
    rw_log_level level;
    int64_t ends_us;
    uint64_t seen, left_out;
    char room[];
} window;

static bool is_limited(rw_log_level level, const char *event) {
    for (size_t i = 0; i < RW_COUNT_OF(unlimited); i++)
        if (strcmp(event, unlimited[i]) == 0)
            return false;
    return level != RW_DEBUG;
}

static uint64_t key_of(const char *event, const char *room) {
    uint64_t hash = rw_mix(rw_bytes_hash(rw_bytes_of_text(event)));
    return (hash ^ rw_bytes_hash(rw_bytes_of_text(room))) | 1;
}

static window *window_of(rw_log_repeats *repeats, const char *event, const char *room) {
    if (repeats->windows.count >= RW_REPEATS_KINDS_MAX &&
        !rw_map_get(&repeats->windows, key_of(event, room)))
        room = "";
    uint64_t key = key_of(event, room);
    window *found = rw_map_get(&repeats->windows, key);
    if (found)
        return found;
    size_t bytes = strlen(room) + 1;
    found = rw_alloc(1, sizeof *found + bytes);
    found->key = key;
    found->event = event;
    memcpy(found->room, room, bytes);
    rw_map_put(&repeats->windows, key, found);
    return found;
}

static void end_window(window *ended) {
    if (ended->left_out)
        RW_LOG_FIELDS(ended->level, "repeats_suppressed", RW_TEXT("repeated", ended->event),
                      RW_TEXT(*ended->room ? "room" : NULL, ended->room),
                      RW_INT("count", ended->left_out));
    ended->seen = ended->left_out = 0;
}

static window *open_window(rw_log_repeats *repeats, rw_log_level level, const char *event,
                           const char *room, int64_t now_us) {
    window *open = window_of(repeats, event, room ? room : "");
    if (now_us >= open->ends_us) {
        end_window(open);
        open->ends_us = now_us + RW_REPEATS_WINDOW_US;
    }
    open->level = level;
    return open;
}

void rw_log_repeats_leave_out(rw_log_repeats *repeats, rw_log_level level, const char *event,
                              const char *room, int64_t now_us) {
    open_window(repeats, level, event, room, now_us)->left_out++;
    repeats->suppressed++;
}

bool rw_log_repeats_admit(rw_log_repeats *repeats, rw_log_level level, const char *event,
                          const char *room, int64_t now_us) {
    if (!is_limited(level, event))
        return true;
    window *open = open_window(repeats, level, event, room, now_us);
    if (open->seen++ < (level == RW_INFO ? RW_REPEATS_INFO_MAX : RW_REPEATS_PROBLEMS_MAX))
        return true;
    rw_log_repeats_leave_out(repeats, level, event, room, now_us);
    return false;
}

void rw_log_repeats_sweep(rw_log_repeats *repeats, int64_t now_us) {
    RW_VEC(uint64_t) ended = {0};
    window *each;
    for (size_t at = 0; (each = rw_map_next(&repeats->windows, &at));)
        if (now_us >= each->ends_us)
            RW_PUSH(ended, each->key);
    RW_EACH (key, ended) {
        each = rw_map_remove(&repeats->windows, *key);
        end_window(each);
        free(each);
    }
    RW_FREE(ended);
}

void rw_log_repeats_free(rw_log_repeats *repeats) {
    rw_log_repeats_sweep(repeats, RW_NEVER);
    rw_map_free(&repeats->windows);
}
