#include "net/visits.h"

#include "base/log.h"
#include "base/memory.h"

#include <sys/socket.h>

enum {
    SWEEP_MS = 250,
    STALLED_MS = 1000, /* a handshake takes one round trip */
};

struct rw_visit {
    TAILQ_ENTRY(rw_visit) link;
    struct lws *wsi;
    rw_visit_stage stage;
    uint64_t moved_ms, deadline_ms;
};

static const struct {
    const char *name;
    size_t most;
} stages[RW_VISIT_STAGES] = {
    [RW_VISIT_HANDSHAKE] = {"handshake", RW_HANDSHAKES_MAX},
    [RW_VISIT_REQUEST] = {"request", RW_REQUESTS_MAX},
};

static uint64_t now_ms(const rw_visits *visits) {
    return uv_now(visits->timer.loop);
}

static void take_out(rw_visits *visits, rw_visit *visit) {
    TAILQ_REMOVE(&visits->stages[visit->stage].queue, visit, link);
    visits->stages[visit->stage].count--;
}

static void put_last(rw_visits *visits, rw_visit *visit) {
    visit->moved_ms = now_ms(visits);
    TAILQ_INSERT_TAIL(&visits->stages[visit->stage].queue, visit, link);
    visits->stages[visit->stage].count++;
}

/* The library sees a hang-up, and lets go of the connection in its own time. */
static void cut(rw_visits *visits, const rw_visit *visit, const char *reason) {
    shutdown(lws_get_socket_fd(visit->wsi), SHUT_RDWR);
    RW_LOG_INFO("connection_cut", RW_TEXT("stage", stages[visit->stage].name),
                RW_TEXT("reason", reason));
    rw_visit_end(visits, visit->wsi);
}

static void sweep(uv_timer_t *timer) {
    rw_visits *visits = timer->data;
    for (size_t i = 0; i < RW_VISIT_STAGES; i++) {
        for (rw_visit *next, *visit = TAILQ_FIRST(&visits->stages[i].queue); visit; visit = next) {
            next = TAILQ_NEXT(visit, link);
            if (now_ms(visits) > visit->deadline_ms)
                cut(visits, visit, "timeout");
        }
    }
    if (!visits->by_connection.count)
        uv_timer_stop(timer);
}

void rw_visits_open(rw_visits *visits, uv_loop_t *loop) {
    for (size_t i = 0; i < RW_VISIT_STAGES; i++)
        TAILQ_INIT(&visits->stages[i].queue);
    uv_timer_init(loop, &visits->timer);
    visits->timer.data = visits;
}

void rw_visits_close(rw_visits *visits) {
    uv_close((uv_handle_t *)&visits->timer, NULL);
}

void rw_visits_free(rw_visits *visits) {
    rw_visit *visit;
    for (size_t at = 0; (visit = rw_map_next(&visits->by_connection, &at));)
        free(visit);
    rw_map_free(&visits->by_connection);
}

bool rw_visits_have_room(const rw_visits *visits) {
    return visits->stages[RW_VISIT_HANDSHAKE].count < RW_HANDSHAKES_MAX ||
           now_ms(visits) - TAILQ_FIRST(&visits->stages[RW_VISIT_HANDSHAKE].queue)->moved_ms >=
               STALLED_MS;
}

void rw_visit_allow(rw_visits *visits, struct lws *wsi, rw_visit_stage stage, int64_t ms) {
    rw_visit *visit = rw_map_get(&visits->by_connection, (uintptr_t)wsi);
    if (visit) {
        take_out(visits, visit);
    } else {
        visit = RW_NEW(rw_visit);
        rw_map_put(&visits->by_connection, (uintptr_t)wsi, visit);
    }
    if (visits->stages[stage].count == stages[stage].most)
        cut(visits, TAILQ_FIRST(&visits->stages[stage].queue), "crowded_out");
    *visit = (rw_visit){.wsi = wsi, .stage = stage, .deadline_ms = now_ms(visits) + (uint64_t)ms};
    put_last(visits, visit);
    if (!uv_is_active((uv_handle_t *)&visits->timer))
        uv_timer_start(&visits->timer, sweep, SWEEP_MS, SWEEP_MS);
}

void rw_visit_moved(rw_visits *visits, struct lws *wsi) {
    rw_visit *visit = rw_map_get(&visits->by_connection, (uintptr_t)wsi);
    if (!visit)
        return;
    take_out(visits, visit);
    put_last(visits, visit);
}

void rw_visit_end(rw_visits *visits, struct lws *wsi) {
    rw_visit *visit = rw_map_get(&visits->by_connection, (uintptr_t)wsi);
    if (!visit)
        return;
    rw_map_remove(&visits->by_connection, (uintptr_t)wsi);
    take_out(visits, visit);
    free(visit);
}
