/* `roomwire up`: checks all that can be checked beforehand, then runs the stack. */
#include "commands.h"

#include "admin/beacon.h"
#include "admin/publish.h"
#include "base/assert.h"
#include "base/dict.h"
#include "base/log.h"
#include "base/variables.h"
#include "call/port.h"
#include "text.h"
#include "up/data.h"
#include "up/locate.h"
#include "up/probe.h"
#include "up/supervisor.h"
#include "up/watch.h"

#include <unistd.h>
#include <uv.h>

enum {
    INSTANCES_MAX = 64 /* of one service */
};

typedef struct {
    rw_text_list games, scales;
    int64_t port;
    const char *listen_ip;
    bool test_clock, watch;

    long instances[RW_SERVICE_COUNT];
    rw_text_list gateway_flags;
    rw_buffer game_names;
    rw_data_folder data;
    /* In /tmp, because the path of a unix socket must be short. Only this user can enter it. */
    char socket_folder[sizeof "/tmp/roomwire-XXXXXX"];
    rw_stack_def stack;
    rw_watch_def watched;
    rw_arena arena;
} plan;

static bool read_scale(plan *p, const char *text) {
    for (int service = 0; service < RW_SERVICE_COUNT; service++) {
        size_t length = strlen(rw_service_names[service]);
        if (strncmp(text, rw_service_names[service], length) != 0 || text[length] != '=')
            continue;
        char *end = NULL;
        long count = p->instances[service] = strtol(text + length + 1, &end, 10);
        if (end == text + length + 1 || *end || count < 0 || count > INSTANCES_MAX)
            return rw_refuse("--scale takes a count from 0 to %d, not '%s'", INSTANCES_MAX, text);
        return true;
    }
    return rw_refuse("--scale takes SERVICE=N, not '%s'; the services are room, timer, spawn-pool, "
                     "terrain-gen, event-router and gateway",
                     text);
}

static bool read_flags(plan *p, int argc, char **argv, int *status) {
    const rw_option options[] = {
        {"game", RW_OPTION_LIST, &p->games, "DIR",
         "A game to serve; may be repeated (default: the examples)"},
        {"watch", RW_OPTION_FLAG, &p->watch, NULL, "Reload a game when its files change"},
        {"port", RW_OPTION_INT, &p->port, "N", "The gateway's port", 1, UINT16_MAX},
        {"listen", RW_OPTION_TEXT, &p->listen_ip, "IP", "The gateway's address"},
        {"data", RW_OPTION_TEXT, &p->data.path, "DIR",
         "Where Redis's files and the secrets are kept"},
        {"scale", RW_OPTION_LIST, &p->scales, "SERVICE=N",
         "How many of a service to run; may be repeated (default 1)"},
        {"test-clock", RW_OPTION_FLAG, &p->test_clock, NULL,
         "Let `roomwire clock --advance` move time on"},
    };
    const rw_command_line line = {
        "roomwire up [--game DIR]... [--watch] [--port N] [--data DIR] [--scale SERVICE=N]...",
        "Runs every service and a private Redis, and prints their logs, until Ctrl-C.", options,
        RW_COUNT_OF(options), .environment = true};
    if (!rw_options_parse(&line, argc, argv, status))
        return false;
    for (int service = 0; service < RW_SERVICE_COUNT; service++)
        p->instances[service] = 1;
    *status = RW_EXIT_USAGE;
    RW_EACH (scale, p->scales)
        if (!read_scale(p, *scale))
            return false;
    return !p->watch || p->instances[RW_SERVICE_GATEWAY] || rw_refuse("--watch needs a gateway");
}

static void pass_to_gateway(plan *p, const char *flag, const char *value) {
    RW_PUSH(p->gateway_flags, flag);
    if (value)
        RW_PUSH(p->gateway_flags, value);
}

/* The gateway would read ROOMWIRE_GAMES by itself, so those games are checked here too. */
static bool find_games(plan *p) {
    RW_EACH (game, p->games)
        pass_to_gateway(p, "--game", *game);
    const char *folder = rw_variable("GAMES");
    if (!folder) {
        if (p->games.count)
            return true;
        folder = rw_locate_examples(&p->arena);
    }
    if (!folder)
        return rw_refuse("cannot find the examples; name a game with --game DIR");
    pass_to_gateway(p, "--games", folder);
    rw_locate_games(folder, &p->games, &p->arena);
    return p->games.count || rw_refuse("no folder in %s has a game.yaml", folder);
}

static bool check_game(plan *p, const char **folder, rw_dict *folders) {
    rw_buffer bundle = {0};
    rw_buffer name = {0};
    bool good = rw_publish_check(*folder, &bundle, &name);
    const char *game = (const char *)name.data;
    const char **twin = good ? rw_dict_get(folders, game) : NULL;
    if (twin)
        good = rw_refuse("the games in %s and %s are both named %s", *twin, *folder, game);
    if (good) {
        rw_dict_put(folders, game, folder);
        rw_buffer_format(&p->game_names, "%s%s", p->game_names.length ? ", " : "", game);
    }
    rw_buffer_free(&bundle);
    rw_buffer_free(&name);
    return good;
}

static bool check_games(plan *p) {
    rw_dict folders = {0};
    bool good = true;
    RW_EACH (folder, p->games)
        good &= check_game(p, folder, &folders);
    rw_dict_free(&folders);
    return good;
}

static bool check_port(const plan *p) {
    int error = p->instances[RW_SERVICE_GATEWAY] ? rw_probe_port(p->listen_ip, (int)p->port) : 0;
    if (error == EADDRINUSE)
        return rw_refuse("port %d is already in use; choose another with --port", (int)p->port);
    return !error || rw_refuse("cannot listen on %s port %d: %s", p->listen_ip, (int)p->port,
                               strerror(error));
}

static const char *const *keep_argv(plan *p, const char *const *words, size_t count,
                                    const rw_text_list *more) {
    const char **argv = RW_ARENA_NEW(&p->arena, const char *, count + (more ? more->count : 0) + 1);
    memcpy(argv, words, count * sizeof *words);
    for (size_t i = 0; more && i < more->count; i++)
        argv[count + i] = more->items[i];
    return argv;
}

static bool plan_redis(plan *p) {
    const char *program = rw_locate_program("redis-server", &p->arena);
    if (!program)
        return rw_refuse(
            "redis-server is not on the PATH; on Debian: apt-get install redis-server");
    strcpy(p->socket_folder, "/tmp/roomwire-XXXXXX");
    if (!mkdtemp(p->socket_folder))
        return rw_refuse("cannot create a folder in /tmp: %s", strerror(errno));
    p->stack.redis_socket = rw_arena_format(&p->arena, "%s/redis.sock", p->socket_folder);
    // clang-format off
    const char *const words[] = {
        program,
        "--port", "0",
        "--unixsocket", p->stack.redis_socket,
        "--user", "default", "on", p->data.password_rule, "~*", "&*", "+@all",
        "--dir", p->data.path,
        "--save", "",
        "--appendonly", "yes",
        "--appendfsync", "always",
        "--maxmemory-policy", "noeviction",
        "--loglevel", "warning",
    };
    // clang-format on
    RW_PUSH(p->stack.children, (rw_child_def){"redis-server", RW_TIER_REDIS,
                                              keep_argv(p, words, RW_COUNT_OF(words), NULL)});
    return true;
}

static const char *gateway_url(plan *p) {
    const rw_stack_def *stack = &p->stack;
    return rw_arena_format(&p->arena,
                           strchr(stack->gateway_ip, ':') ? "http://[%s]:%d" : "http://%s:%d",
                           stack->gateway_ip, stack->gateway_port);
}

static void plan_gateway(plan *p) {
    pass_to_gateway(p, "--copy-stdin", NULL);
    pass_to_gateway(p, "--listen", p->listen_ip);
    pass_to_gateway(p, "--port", rw_arena_format(&p->arena, "%d", (int)p->port));
    if (p->instances[RW_SERVICE_GATEWAY] > 1)
        pass_to_gateway(p, "--share-port", NULL);
    if (!rw_variable("ALLOW_GUESTS"))
        pass_to_gateway(p, "--allow-guests", NULL);
    pass_to_gateway(p, p->test_clock ? "--test-clock" : "--test-clock=false", NULL);

    rw_stack_def *stack = &p->stack;
    stack->gateway_ip = strcmp(p->listen_ip, "0.0.0.0") != 0 ? p->listen_ip : "127.0.0.1";
    stack->gateway_port = (int)p->port;
    stack->banner = "Roomwire is running, with no gateway. Ctrl-C stops it.";
    if (!p->instances[RW_SERVICE_GATEWAY])
        return;
    const char *url = gateway_url(p);
    stack->banner = rw_arena_format(
        &p->arena, "Roomwire is serving %s at ws%s. Open %s/ to play. Ctrl-C stops it.",
        (const char *)p->game_names.data, url + strlen("http"), url);
    if (isatty(STDERR_FILENO)) /* where the log soon scrolls the banner away */
        pass_to_gateway(p, "--announce", rw_arena_format(&p->arena, "%s/", url));
    stack->ready_path = "/readyz";
    for (int service = 0; service < RW_SERVICE_COUNT; service++)
        if (!p->instances[service])
            stack->ready_path = "/healthz"; /* it may never be ready */
}

static bool plan_services(plan *p) {
    plan_gateway(p);
    for (int service = 0; service < RW_SERVICE_COUNT; service++) {
        const char *name = rw_arena_format(&p->arena, "roomwire-%s", rw_service_names[service]);
        const char *const words[] = {rw_locate_sibling(name, &p->arena),
                                     "--redis",
                                     p->stack.redis_socket,
                                     "--secret-file",
                                     p->data.secret_file,
                                     "--redis-password-file",
                                     p->data.password_file};
        if (p->instances[service] && !words[0])
            return rw_refuse("%s is missing from the folder of this program", name);
        rw_child_def child = {rw_service_names[service],
                              service == RW_SERVICE_ROOM ? RW_TIER_ROOMS : RW_TIER_SERVICES,
                              keep_argv(p, words, RW_COUNT_OF(words),
                                        service == RW_SERVICE_GATEWAY ? &p->gateway_flags : NULL)};
        for (long i = 0; i < p->instances[service]; i++)
            RW_PUSH(p->stack.children, child);
    }
    return true;
}

static void plan_watch(plan *p) {
    p->watched =
        (rw_watch_def){p->games, gateway_url(p), p->stack.redis_socket, p->data.password_file};
    RW_PUSH(p->stack.children,
            (rw_child_def){"watch", RW_TIER_WATCH, .run = rw_watch, .user = &p->watched});
}

/* Never above info, because `redis_started` is how a script finds Redis. */
static void open_log(void) {
    uint64_t instance = 0;
    RW_ASSERT(uv_random(NULL, NULL, &instance, sizeof instance, 0, NULL) == 0);
    const char *level = rw_variable("LOG_LEVEL");
    rw_log_open("up", instance, level && !strcmp(level, "debug") ? RW_DEBUG : RW_INFO);
}

static void clean_up(plan *p) {
    if (p->stack.redis_socket) {
        unlink(p->stack.redis_socket);
        rmdir(p->socket_folder);
    }
    rw_data_release(&p->data, &p->arena);
    RW_FREE(p->games);
    RW_FREE(p->scales);
    RW_FREE(p->gateway_flags);
    RW_FREE(p->stack.children);
    rw_buffer_free(&p->game_names);
    rw_arena_free(&p->arena);
}

int rw_cmd_up(int argc, char **argv) {
    plan p = {.port = 8080, .listen_ip = "127.0.0.1", .data = {RW_DATA_FOLDER, .lock_fd = -1}};
    int status = RW_EXIT_OK;
    if (read_flags(&p, argc, argv, &status)) {
        rw_data_name_files(&p.data, &p.arena);
        bool planned = find_games(&p) && check_games(&p) && check_port(&p) && plan_redis(&p) &&
                       plan_services(&p) &&
                       rw_data_claim(&p.data, gateway_url(&p), p.stack.redis_socket, &p.arena);
        p.stack.redis_password = p.data.password.text;
        if (planned && p.watch)
            plan_watch(&p);
        open_log();
        status = planned ? rw_supervise(&p.stack) : RW_EXIT_BAD;
    }
    clean_up(&p);
    return status;
}
