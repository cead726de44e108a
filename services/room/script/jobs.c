/* The functions of `room` for timed jobs. */
#include "script/binding.h"

#include <math.h>
#include <stdio.h>

static int64_t duration_of_text(lua_State *L, const char *text, int64_t min_ms, const char *what) {
    rw_problems problems = {0};
    int64_t ms = 0;
    if (rw_yaml_duration(&(rw_yaml){.file = "", .text = text}, min_ms, RW_JOB_DELAY_MS_MAX, &ms,
                         &problems))
        return ms;
    char message[RW_LUA_MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s", problems.items[0].message);
    rw_problems_free(&problems);
    rw_lua_fail(L, "%s: %s", what, message);
}

static int64_t duration_ms(lua_State *L, int index, int64_t min_ms, const char *what) {
    if (lua_type(L, index) == LUA_TSTRING)
        return duration_of_text(L, rw_bind_text(L, index, what), min_ms, what);
    double seconds = rw_bind_number(L, index, what), ms = round(seconds * 1000);
    if (ms < (double)min_ms || ms > (double)RW_JOB_DELAY_MS_MAX)
        rw_lua_fail(L, "%s must be from %g seconds to 3660 days, not %g seconds", what,
                    (double)min_ms / 1000, seconds);
    return (int64_t)ms;
}

static void read_arguments(lua_State *L, int index, const rw_handler_def *handler,
                           rw_value *arguments) {
    for (size_t i = 0; i < handler->arguments.count; i++)
        arguments[i] = handler->arguments.items[i].fallback;
    if (rw_bind_table(L, index, "with"))
        for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
            uint32_t i = RW_BIND_CHOICE(L, -2, "argument", handler->arguments);
            const rw_argument_def *def = &handler->arguments.items[i];
            arguments[i] = rw_bind_value(L, -1, def->type, def->name);
            double number = rw_value_number(arguments[i]);
            if (lua_type(L, -1) == LUA_TNUMBER && (number < def->min || number > def->max))
                rw_lua_fail(L, "%s must be from %g to %g", def->name, def->min, def->max);
        }
    for (size_t i = 0; i < handler->arguments.count; i++) {
        const rw_argument_def *def = &handler->arguments.items[i];
        if (!arguments[i].type && def->type != RW_TYPE_ENTITY)
            rw_lua_fail(L, "the job %s needs the argument %s in `with`", handler->name, def->name);
        arguments[i] = rw_value_convert(arguments[i], def->type);
    }
}

int rw_lua_room_schedule(lua_State *L) {
    static const char *const clocks[] = {"room", "utc"};
    rw_scene *scene = rw_scene_of(L);
    rw_value arguments[RW_ARGUMENTS_MAX];
    rw_job_def job = {.handler = RW_BIND_CHOICE(L, 1, "job", scene->kind->jobs),
                      .arguments = arguments};
    const rw_handler_def *handler = &scene->kind->jobs.items[job.handler];
    int after = RW_BIND_OPTIONS(L, 2, "after", "every", "clock", "name", "with", "player");
    int every = after + 1, clock = after + 2, name = after + 3, with = after + 4, who = after + 5;
    job.period_ms = lua_isnil(L, every) ? 0 : duration_ms(L, every, 1, "every");
    job.utc = !lua_isnil(L, clock) &&
              rw_bind_choice(L, clock, "clock", clocks, RW_COUNT_OF(clocks), sizeof *clocks);
    job.due_ms = (job.utc ? scene->utc_ms : scene->time_ms) +
                 (lua_isnil(L, after) ? job.period_ms : duration_ms(L, after, 0, "after"));
    job.name = lua_isnil(L, name) ? NULL : rw_bind_text(L, name, "name");
    if (job.name && !*job.name)
        rw_lua_fail(L, "name must not be empty");
    job.player = rw_bind_player(L, who, "player");
    const rw_player *player = rw_players_seated(rw_scripting_of(L)->players, job.player);
    job.entity = player ? player->seat.entity : 0;
    job.argument_count = handler->arguments.count;
    read_arguments(L, with, handler, arguments);
    const char *refusal = rw_jobs_refusal(scene, 1, rw_job_bytes(&job));
    if (refusal)
        rw_lua_fail(L, "%s", refusal);
    rw_jobs_schedule(rw_scene_to_change(L, RW_COST_CHANGE), &job);
    return 0;
}

static const rw_job *named(lua_State *L) {
    return rw_jobs_named(rw_scene_of(L), rw_bind_text(L, 1, "the job's name"));
}

int rw_lua_room_cancel(lua_State *L) {
    const rw_job *job = named(L);
    lua_pushboolean(L, job != NULL);
    if (job)
        rw_jobs_cancel(rw_scene_to_change(L, RW_COST_CHANGE), job->id);
    return 1;
}

int rw_lua_room_reschedule(lua_State *L) {
    const rw_job *job = named(L);
    int64_t delay_ms = duration_ms(L, 2, 0, "the delay");
    lua_pushboolean(L, job != NULL);
    if (job)
        rw_jobs_reschedule(rw_scene_to_change(L, RW_COST_CHANGE), job->id, delay_ms);
    return 1;
}

int rw_lua_room_remaining(lua_State *L) {
    const rw_job *job = named(L);
    if (job)
        lua_pushnumber(L, (double)rw_jobs_remaining_ms(rw_scene_of(L), job) / 1000);
    else
        lua_pushnil(L);
    return 1;
}
