#include "behave/behaviour.h"

static void start(const rw_actor *actor) {
    rw_actor_schedule(actor, actor->def->lifetime.after_ms, 0);
}

static void job(const rw_actor *actor) {
    rw_news_retire(actor->scene, actor->self);
}

const rw_behaviour rw_lifetime = {.start = start, .job = job};
