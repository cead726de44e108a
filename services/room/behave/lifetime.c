#include "behave/behaviour.h"

static void start(const rw_actor *actor) {
    int64_t after_ms = rw_actor_period_ms(actor, actor->def->lifetime.after_ms);
    if (after_ms)
        rw_actor_schedule(actor, after_ms, 0);
}

static void job(const rw_actor *actor) {
    rw_news_retire(actor->scene, actor->self);
}

const rw_behaviour rw_lifetime = {.start = start, .job = job};
