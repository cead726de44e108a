/* The routes, and all that is checked before a handler runs.
 *
 * A room is named in the query and not in the path, because its name may be ".." or hold "//",
 * which clients, proxies and libwebsockets all rewrite in a path, encoded or not. */
#include "admin/handlers.h"

#include "base/assert.h"
#include "base/text.h"

#define V1 RW_ADMIN_PREFIX "v1/"

enum {
    NAMES_MAX = 5
};

typedef struct {
    const char *method, *path;
    rw_task_handler *handle;
    const char *order; /* NULL if it only reads */
    const char *required[NAMES_MAX], *optional[NAMES_MAX];
    bool without_redis;
} route;

static const route routes[] = {
    {"GET", V1 "rooms", rw_admin_list_rooms, .optional = {"game", "name", "after", "limit"}},
    {"GET", V1 "room", rw_admin_show_room, .required = {"room"}, .optional = {"limit"}},
    {"GET", V1 "entities", rw_admin_list_entities, .required = {"room"},
     .optional = {"after", "limit"}},
    {"GET", V1 "jobs", rw_admin_list_jobs, .optional = {"room", "game", "after", "limit"}},
    {"GET", V1 "pools", rw_admin_list_pools, .optional = {"room", "game"}},
    {"GET", V1 "recordings", rw_admin_list_recordings, .optional = {"room", "game", "limit"}},
    {"GET", V1 "recording", rw_admin_fetch_recording, .required = {"room"}, .optional = {"id"}},
    {"POST", V1 "room/lock", rw_admin_lock, "lock", {"room"}},
    {"POST", V1 "room/unlock", rw_admin_unlock, "unlock", {"room"}},
    {"POST", V1 "room/kick", rw_admin_kick, "kick", {"room", "player"}},
    {"POST", V1 "room/finish", rw_admin_finish, "finish", {"room"}},
    {"POST", V1 "room/command", rw_admin_command, "command", {"room", "command"}, {"kind"}},
    {"POST", V1 "room/unquarantine", rw_admin_unquarantine, "unquarantine", {"room"}},
    {"DELETE", V1 "room", rw_admin_delete, "delete", {"room"}},
    {"GET", V1 "versions", rw_admin_list_versions, .optional = {"game"}},
    {"POST", RW_DEPLOY_PATH, rw_admin_deploy, "deploy",
     .optional = {"force", "source", "discard_edits"}},
    {"POST",
     V1 "rollback",
     rw_admin_roll_back,
     "rollback",
     {"game"},
     {"pack", "force", "discard_edits"}},
    {"GET", V1 "nodes", rw_admin_list_nodes},
    {"GET", V1 "graphs", rw_admin_list_graphs, .required = {"game"}},
    {"GET", RW_GRAPH_PATH, rw_admin_show_graph, .required = {"game", "name"}},
    {"POST", RW_GRAPH_PATH, rw_admin_save_graph, "apply", {"game", "name"}},
    {"POST", RW_GRAPH_PATH "/check", rw_admin_check_graph, .required = {"game", "name"}},
    {"GET", V1 "edits", rw_admin_list_edits, .required = {"game"}},
    {"POST", V1 "edits/pulled", rw_admin_note_pulled, "pull", {"game", "name", "revision"}},
    {"GET", V1 "room/wiring", rw_admin_watch_wiring, .required = {"room"}, .optional = {"prefab"}},
    {"POST", V1 "room/fire", rw_admin_fire, "fire", {"room"}, {"prefab"}},
    {"GET", V1 "ops", rw_admin_show_ops, .without_redis = true},
    {"GET", V1 "ops/tail", rw_admin_show_tail, .without_redis = true,
     .optional = {"after", "limit", "q", "level", "service"}},
    {"POST", RW_READ_LOG_PATH, rw_admin_read_log, .without_redis = true},
    {"GET", V1 "clock", rw_admin_show_clock},
    {"POST", V1 "clock/advance", rw_admin_advance_clock, "advance", {"by_ms"}},
};

/* NULL if it has refused the request. */
static const route *find_route(rw_http_request *request, rw_arena *arena) {
    const char *methods = NULL;
    for (const route *row = routes; row < routes + RW_COUNT_OF(routes); row++) {
        if (strcmp(row->path, request->path) != 0)
            continue;
        if (strcmp(row->method, request->method) == 0)
            return row;
        methods = methods ? rw_arena_format(arena, "%s, %s", methods, row->method) : row->method;
    }
    if (methods) {
        request->response_headers = rw_arena_format(arena, "Allow: %s\r\n", methods);
        rw_admin_refuse(request, 405, "wrong_method",
                        rw_arena_format(arena, "%s takes only %s", request->path, methods));
    } else {
        rw_admin_refuse(request, 404, "no_route",
                        rw_arena_format(arena, "there is no route %.200s", request->path));
    }
    return NULL;
}

static bool is_among(const char *name, const char *const names[NAMES_MAX]) {
    for (size_t i = 0; i < NAMES_MAX && names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* NULL, or what is wrong. A misspelt filter must not pass for no filter. */
static const char *check_parameters(rw_task *task, const route *row) {
    RW_EACH (parameter, task->request->query) {
        const char *name = parameter->name;
        if (!is_among(name, row->required) && !is_among(name, row->optional))
            return rw_arena_format(&task->arena, "%s has no parameter `%s`", row->path, name);
        if (rw_task_text(task, name, NULL) != parameter->value)
            return rw_arena_format(&task->arena, "`%s` is given twice", name);
        if (!rw_text_printable(rw_bytes_of_text(parameter->value)))
            return rw_arena_format(&task->arena, "`%s` must be UTF-8 with no control characters",
                                   name);
    }
    for (size_t i = 0; i < NAMES_MAX && row->required[i]; i++)
        if (!rw_task_text(task, row->required[i], NULL))
            return rw_arena_format(&task->arena, "the query must give `%s`", row->required[i]);
    const char *room = rw_task_text(task, "room", NULL);
    if (room && !strchr(room, '/'))
        return "`room` must be GAME/NAME";
    task->room = room;
    return NULL;
}

static void start(rw_gateway *gateway, rw_http_request *request, const route *row) {
    rw_task *task = rw_task_create(gateway, request, row->order);
    const char *problem = check_parameters(task, row);
    if (problem)
        rw_task_fail(task, 400, "invalid", "%s", problem);
    else if (!gateway->port->store_up && !row->without_redis)
        rw_task_fail(task, 503, "unavailable", RW_REDIS_AWAY);
    else if (gateway->admin.tasks.count > RW_ADMIN_TASKS_MAX)
        rw_task_fail(task, 503, "busy", "this gateway has %d admin requests in progress",
                     RW_ADMIN_TASKS_MAX);
    else
        row->handle(task);
}

bool rw_admin_admit(rw_gateway *gateway, rw_http_request *request) {
    if (!gateway || !gateway->admin.has_token) {
        rw_admin_refuse(request, 503, "unavailable",
                        "this gateway has not read the admin token from Redis yet");
        return false;
    }
    gateway->counts.admin_requests++;
    if (!rw_admin_authorized(&gateway->admin, request->authorization)) {
        gateway->counts.admin_unauthorized++;
        request->response_headers = "WWW-Authenticate: Bearer\r\n";
        rw_admin_refuse(request, 401, "unauthorized",
                        *request->authorization
                            ? "that is not the admin token; `roomwire admin-token` prints it"
                            : "send the header \"Authorization: Bearer TOKEN\"; "
                              "`roomwire admin-token` prints the token");
        return false;
    }
    return true;
}

void rw_admin_route(rw_gateway *gateway, rw_http_request *request) {
    const route *row =
        rw_admin_admit(gateway, request) ? find_route(request, &gateway->scratch) : NULL;
    if (row)
        start(gateway, request, row);
}
