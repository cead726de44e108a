/* What several behaviours do alike. */
#include "behave/behaviour.h"

#include "base/maths.h"

void rw_actor_schedule(const rw_actor *actor, int64_t delay_ms, int64_t period_ms) {
    rw_job_def job = {RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR, actor->def->kind,
                      .due_ms = actor->scene->time_ms + delay_ms, .period_ms = period_ms,
                      .entity = actor->self->id};
    rw_jobs_schedule(actor->scene, &job);
}

int64_t rw_actor_period_ms(const rw_actor *actor, rw_amount period) {
    if (period.property == RW_NO_INDEX)
        return (int64_t)period.value;
    double ms = ceil(rw_entity_number(actor->self, period.property));
    return (int64_t)fmax(0, fmin(ms, (double)RW_JOB_DELAY_MS_MAX));
}

bool rw_actor_due(const rw_actor *actor, rw_amount period, uint32_t last_ms) {
    int64_t period_ms = rw_actor_period_ms(actor, period), now_ms = actor->scene->time_ms;
    int64_t last = actor->self->values[last_ms].integer;
    if (!period_ms || last > now_ms - period_ms)
        return false;
    /* It keeps its beat, but does not make up for a pause or a stall. */
    bool behind = last < now_ms - period_ms - actor->scene->kind->flush_ms;
    rw_world_set(actor->world, actor->self, last_ms,
                 RW_INT_VALUE(behind ? now_ms : last + period_ms));
    return true;
}

void rw_face(rw_world *world, const rw_entity *entity, rw_vec3 direction) {
    double level = rw_hypot(direction.x, direction.z);
    if (level > 0 || direction.y != 0)
        rw_world_turn(world, entity, level > 0 ? rw_atan2(direction.z, direction.x) : entity->yaw,
                      rw_atan2(direction.y, level));
}

static rw_value carried(rw_type type, const rw_entity *self, uint64_t other, double amount) {
    switch (type) {
    case RW_TYPE_BOOL:
        return RW_BOOL_VALUE(true);
    case RW_TYPE_ENTITY:
        return RW_ENTITY_VALUE(other);
    case RW_TYPE_VEC3:
        return RW_VEC3_VALUE(self->position);
    default:
        return rw_value_of_number(type, amount);
    }
}

void rw_announce(rw_scene *scene, rw_news_kind kind, const rw_entity *self, uint32_t output,
                 uint64_t other, double amount) {
    rw_news_tell(scene, kind, self, other, amount);
    if (output == RW_NO_INDEX)
        return;
    bool harm = kind == RW_NEWS_HIT || kind == RW_NEWS_DAMAGED;
    rw_type type = self->prefab->outputs.items[output].type;
    rw_wiring_emit(scene, self, output, carried(type, self, other, harm ? amount : 1), other);
}

const rw_entity *rw_make(rw_scene *scene, const rw_entity *maker, const rw_prefab *prefab,
                         rw_copies copies) {
    const rw_entity *made = rw_pools_acquire(scene, prefab, maker->owner, 0);
    if (!made)
        return NULL;
    rw_world_assign(&scene->world, made, maker->owner, maker->team);
    RW_EACH (copy, copies)
        rw_world_set(&scene->world, made, copy->to, maker->values[copy->from]);
    if (prefab->traits.projectile)
        rw_world_set(&scene->world, made, prefab->traits.projectile->shooter,
                     RW_ENTITY_VALUE(maker->id));
    return made;
}
