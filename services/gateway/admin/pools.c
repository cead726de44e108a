/* The route that shows the pools. */
#include "admin/handlers.h"

#include "base/assert.h"
#include "pack/json.h"
#include "store/scripts.h"

/* The items of a pool in the reply of admin_pools. */
enum {
    GAME,
    PREFAB,
    ROOMS,
    GRANTED,
    IN_USE,
    PEAK,
    ACQUIRED,
    REUSED,
    QUOTA,
};

static json_int_t count(const rw_reply *pool, size_t item) {
    return rw_reply_at(pool, item)->integer;
}

static json_t *pool_json(const rw_reply *pool) {
    json_int_t acquired = count(pool, ACQUIRED);
    json_int_t reused = count(pool, REUSED);
    return json_pack("{so so sI sI sI sI sI so sI sI so}", "game",
                     rw_json_text(rw_reply_text(rw_reply_at(pool, GAME))), "prefab",
                     rw_json_text(rw_reply_text(rw_reply_at(pool, PREFAB))), "rooms",
                     count(pool, ROOMS), "granted", count(pool, GRANTED), "in_use",
                     count(pool, IN_USE), "free",
                     RW_MAX(count(pool, GRANTED) - count(pool, IN_USE), 0), "peak",
                     count(pool, PEAK), "game_quota", rw_json_optional_int(count(pool, QUOTA)),
                     "acquired", acquired, "reused", reused, "reuse_rate",
                     acquired ? rw_json_number((double)reused / (double)acquired) : json_null());
}

static void on_read(rw_task *task, const rw_reply *reply) {
    const char *verdict = rw_reply_text(rw_reply_at(reply, 0));
    if (strcmp(verdict, "no_room") == 0) {
        rw_task_fail_no_room(task);
        return;
    }
    if (strcmp(verdict, "found") != 0) {
        const char *game = rw_task_text(task, "game", task->room);
        rw_task_fail(task, 404, "no_game", "there is no game \"%.*s\"",
                     (int)strcspn(game, task->room ? "/" : ""), game);
        return;
    }
    json_t *pools = json_array();
    RW_EACH (pool, *rw_reply_at(reply, 1))
        json_array_append_new(pools, pool_json(pool));
    rw_task_reply(task, json_pack("{so}", "pools", pools));
}

void rw_admin_list_pools(rw_task *task) {
    if (task->room && rw_task_text(task, "game", NULL)) {
        rw_task_fail(task, 400, "invalid", "give `room` or `game`, and not both");
        return;
    }
    const char *const arguments[] = {rw_task_text(task, "game", ""), task->room ? task->room : "",
                                     NULL};
    rw_task_store(task, &rw_script_admin_pools, arguments, on_read);
}
