#include "rules/rules.h"

#include "behave/behave.h"
#include "rules/actions.h"
#include "script/hooks.h"

static void run_actions(rw_players *players, rw_actions actions) {
    rw_context context = {players};
    if (!rw_actions_refusal(&context, actions))
        rw_actions_apply(&context, actions);
}

void rw_rules_start(rw_players *players) {
    rw_rules_settle(players);
    run_actions(players, players->scene->kind->start);
    rw_rules_settle(players);
    rw_hooks_start(players);
    rw_rules_settle(players);
    rw_hooks_setup(players);
    rw_rules_settle(players);
}

const char *rw_rules_reloaded(rw_players *players, const RwStore__Checkpoint *old,
                              const rw_pack *old_pack) {
    rw_rules_settle(players);
    const char *problem = rw_hooks_migrate(players, old, old_pack);
    if (problem)
        return problem;
    rw_rules_settle(players);
    RW_EACH (action, players->scene->kind->start)
        if (action->kind == RW_ACTION_SCHEDULE && action->schedule.name.kind != RW_OPERAND_NONE &&
            action->schedule.every.kind != RW_OPERAND_NONE)
            run_actions(players, (rw_actions){action, 1});
    problem = rw_hooks_setup(players);
    rw_rules_settle(players);
    return problem;
}

static void hand_on(rw_players *players, const rw_news *news) {
    rw_scene *scene = players->scene;
    if (news->kind == RW_NEWS_KICKED) {
        rw_players_kick(players, (int64_t)news->other);
        return;
    }
    const rw_entity *self = rw_world_find(&scene->world, news->self);
    if (self && self->prefab->script)
        rw_hooks_news(players, self, news);
    if (self && news->kind == RW_NEWS_RETIRED)
        rw_pools_release(scene, self);
}

/* Only hooks add news without end, and they are skipped once the flush's budget is spent. */
void rw_rules_settle(rw_players *players) {
    rw_scene *scene = players->scene;
    rw_behave_start(scene);
    for (size_t i = 0; i < scene->news.count; i++) {
        rw_news news = scene->news.items[i];
        hand_on(players, &news);
        rw_behave_start(scene);
    }
    scene->news.count = 0;
}

void rw_rules_settle_scripts(rw_players *players) {
    if (players->scene->pack->scripts)
        rw_rules_settle(players);
}

void rw_rules_tick(rw_players *players) {
    rw_scene *scene = players->scene;
    rw_behave_tick(scene);
    rw_rules_settle(players);
    if (!scene->pack->scripts)
        return;
    rw_hooks_tick_entities(players);
    rw_rules_settle(players);
    rw_hooks_tick_room(players);
    rw_rules_settle(players);
    /* The hooks may have moved what carries others. */
    rw_world_follow(&scene->world);
}

static void joined(rw_players *players, const rw_player *player) {
    /* Its entity's `activate` comes first, and may even kick the player. */
    rw_rules_settle_scripts(players);
    if (!player->seat.id)
        return;
    rw_wiring_seat(players->scene, RW_HAPPENING_PLAYER_JOINED, player->seat.entity);
    rw_hooks_join(players, player);
}

static void leaving(rw_players *players, const rw_player *player, RwClient__LeftReason reason) {
    rw_wiring_seat(players->scene, RW_HAPPENING_PLAYER_LEFT, player->seat.entity);
    rw_hooks_leave(players, player, reason);
}

const rw_seat_rules rw_rules_for_seats = {rw_hooks_admit, joined, leaving};

/* Runs the actions that follow a handler, unless it rejected. Their reply wins over its own. */
static rw_result conclude(const rw_context *context, rw_actions actions, rw_result handled) {
    if (handled.outcome == RW_CLIENT__OUTCOME__OUTCOME_DONE) {
        rw_value reply = rw_actions_apply(context, actions);
        handled.value = reply.type ? reply : handled.value;
    }
    return handled;
}

rw_result rw_rules_run(rw_players *players, const rw_handler_def *command, const rw_player *sender,
                       const char *from, const rw_value *arguments) {
    uint64_t self = sender ? sender->seat.entity : 0;
    rw_context context = {players, self, self, sender ? sender->number : 0, arguments};
    const char *refusal = rw_actions_refusal(&context, command->actions);
    if (refusal)
        return (rw_result){RW_CLIENT__OUTCOME__OUTCOME_REJECTED, refusal};
    rw_result result = conclude(&context, command->actions,
                                rw_hooks_command(players, command, sender, from, arguments));
    rw_rules_settle_scripts(players);
    return result;
}

static void run_declared_job(rw_players *players, const rw_job_def *job) {
    rw_context context = {players, job->entity, job->entity, job->player, job->arguments};
    rw_actions actions = players->scene->kind->jobs.items[job->handler].actions;
    if (!rw_actions_refusal(&context, actions))
        conclude(&context, actions, rw_hooks_job(players, job));
}

void rw_rules_job(void *user, const rw_job_def *job) {
    rw_players *players = user;
    if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT)
        rw_players_seat_due(players, job->player);
    else if (players->finished)
        return;
    else if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_WIRING)
        rw_wiring_wake(players->scene);
    else if (job->kind == RW_STORE__JOB_KIND__JOB_KIND_BEHAVIOUR)
        rw_behave_job(players->scene, job);
    else
        run_declared_job(players, job);
    rw_rules_settle_scripts(players);
}

void rw_rules_input(rw_players *players, const rw_entity *entity, uint32_t input, rw_value value,
                    const rw_cause *cause) {
    rw_behave_input(players->scene, entity, input, value, cause);
    rw_context context = {players, entity->id, cause->instigator, entity->owner, &value};
    rw_actions actions = entity->prefab->inputs.items[input].actions;
    if (!rw_actions_refusal(&context, actions))
        conclude(&context, actions, rw_hooks_input(players, entity, input, value, cause));
}
