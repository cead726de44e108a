#include "rules/rules.h"

#include "behave/behave.h"
#include "rules/actions.h"

void rw_rules_start(rw_players *players) {
    rw_actions_run(&(rw_context){players}, players->scene->kind->start);
}

const char *rw_rules_reloaded(rw_players *players, const RwStore__Checkpoint *old,
                              const rw_pack *old_pack) {
    RW_EACH (action, players->scene->kind->start)
        if (action->kind == RW_ACTION_SCHEDULE && action->schedule.name.kind != RW_OPERAND_NONE &&
            action->schedule.every.kind != RW_OPERAND_NONE)
            rw_actions_run(&(rw_context){players}, (rw_actions){action, 1});
    return NULL;
}

void rw_rules_settle(rw_players *players) {
    rw_scene *scene = players->scene;
    rw_behave_start(scene);
    for (size_t i = 0; i < scene->news.count; i++) {
        rw_news news = scene->news.items[i];
        const rw_entity *self = rw_world_find(&scene->world, news.self);
        if (self && news.kind == RW_NEWS_RETIRED)
            rw_pools_release(scene, self);
        rw_behave_start(scene);
    }
    scene->news.count = 0;
}

void rw_rules_tick(rw_players *players) {
    rw_behave_tick(players->scene);
    rw_rules_settle(players);
}

rw_result rw_rules_run(rw_players *players, const rw_handler_def *command, const rw_player *sender,
                       const char *from, const rw_value *arguments) {
    uint64_t self = sender ? sender->seat.entity : 0;
    rw_context context = {players, self, self, sender ? sender->number : 0, arguments};
    return rw_actions_run(&context, command->actions);
}

void rw_rules_job(void *user, const rw_job_def *job) {
    rw_players *players = user;
    rw_scene *scene = players->scene;
    if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT) {
        rw_players_seat_due(players, job->player);
    } else if (players->finished) {
        return;
    } else if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR) {
        rw_behave_job(scene, job);
    } else {
        rw_context context = {players, job->entity, job->entity, job->player, job->arguments};
        rw_actions_run(&context, scene->kind->jobs.items[job->handler].actions);
    }
}

void rw_rules_input(void *user, const rw_entity *entity, uint32_t input, rw_value value,
                    const rw_cause *cause) {
    rw_players *players = user;
    if (players->finished)
        return;
    rw_behave_input(players->scene, entity, input, value, cause);
    rw_context context = {players, entity->id, cause->instigator, entity->owner, &value};
    rw_actions_run(&context, entity->prefab->inputs.items[input].actions);
}
