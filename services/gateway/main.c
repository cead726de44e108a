/* roomwire-gateway: where game clients connect. */
#include "base/assert.h"
#include "base/log.h"
#include "core/gateway.h"
#include "folders.h"
#include "keys.h"
#include "net/server.h"
#include "pack/json.h"
#include "web/console.h"

#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FRESH_TOKEN_BYTES = 32
};

typedef struct {
    rw_gateway_settings core; /* first, because the core is handed the whole struct */
    rw_server_settings net;
    rw_text_list games, game_parents, key_files, proxies;
    rw_arena arena;
    const char *announced_url;
    rw_server server;
    char fresh_admin_token[2 * FRESH_TOKEN_BYTES + 1];
    bool misused, copy_stdin;
} process;

static void stop_accepting(void *user) {
    process *self = user;
    rw_listener_close(&self->server.listener);
}

/* It stands apart from the log, and is JSON all the same, since Compose merges the two streams. */
static void announce(void *user) {
    const process *self = user;
    if (poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) <= 0) /* its reader has stalled */
        return;
    json_t *url = rw_json_text(self->announced_url);
    char *quoted = json_dumps(url, JSON_ENCODE_ANY);
    fprintf(stderr, "\n\n        { \"Open this in a browser to play\": %s }\n\n\n", quoted);
    free(quoted);
    json_decref(url);
}

static void look_for_console(process *self) {
    if (!rw_console_present(self->net.console))
        RW_LOG_WARN("console_missing", RW_TEXT("folder", self->net.console));
    else if (self->announced_url)
        self->core.announce = announce;
}

static bool choose_admin_token(process *self) {
    rw_admin_settings *admin = &self->core.admin;
    admin->token_chosen = admin->token != NULL;
    if (!admin->token_chosen) {
        uint8_t bytes[FRESH_TOKEN_BYTES];
        randombytes_buf(bytes, sizeof bytes);
        admin->token = sodium_bin2hex(self->fresh_admin_token, sizeof self->fresh_admin_token,
                                      bytes, sizeof bytes);
    }
    self->misused = !rw_admin_token_valid(rw_bytes_of_text(admin->token));
    if (self->misused)
        fputs("roomwire-gateway: --admin-token takes " RW_ADMIN_TOKEN_RULE "\n", stderr);
    return !self->misused;
}

static const char *read_proxies(process *self) {
    RW_EACH (text, self->proxies) {
        rw_network network;
        if (!rw_network_parse(*text, &network))
            return rw_arena_format(&self->arena, "--trusted-proxy takes IP or IP/BITS, not '%s'",
                                   *text);
        RW_PUSH(self->net.proxies, network);
    }
    return NULL;
}

static bool read_admission(process *self) {
    const char *problem = rw_keys_load(&self->key_files, &self->core.jwt, &self->arena);
    if (!problem)
        problem = read_proxies(self);
    self->misused = problem != NULL;
    if (self->misused)
        fprintf(stderr, "roomwire-gateway: %s\n", problem);
    return !self->misused;
}

static bool open_frontend(rw_runtime *runtime, void *settings) {
    process *self = settings;
    RW_ASSERT(sodium_init() >= 0);
    randombytes_buf(self->core.fresh_key.bytes, sizeof self->core.fresh_key.bytes);
    self->core.stop_accepting = stop_accepting;
    self->core.user = self;
    look_for_console(self);
    if (self->copy_stdin)
        rw_runtime_copy_input(runtime);
    return choose_admin_token(self) && read_admission(self) &&
           rw_folders_load(&self->games, &self->game_parents, &self->core.publications) &&
           rw_server_open(&self->server, runtime, &self->net, self->core.connections_max);
}

static void close_frontend(rw_runtime *runtime, void *settings) {
    process *self = settings;
    rw_server_close(&self->server);
}

int main(int argc, char **argv) {
    process self = {
        .core = {.connections_max = 20000, .address_connections_max = 256},
        .net = {.ip = "127.0.0.1", .port = 8080, .handshake_ms = 10000, .request_ms = 30000}};
    self.net.console = rw_console_default(&self.arena);
    const rw_option options[] = {
        {"listen", RW_OPTION_TEXT, &self.net.ip, "IP", "the address that clients connect to"},
        {"port", RW_OPTION_INT, &self.net.port, "N", "the port for WebSockets and HTTP", 1, 65535},
        {"share-port", RW_OPTION_FLAG, &self.net.share_port, NULL,
         "let several gateways listen on the same port"},
        {"game", RW_OPTION_LIST, &self.games, "DIR", "publish this game pack"},
        {"games", RW_OPTION_LIST, &self.game_parents, "DIR",
         "publish every sub-folder that has a game.yaml"},
        {"console", RW_OPTION_TEXT, &self.net.console, "DIR",
         "the folder that holds console/, sdk/ and vendor/"},
        {"copy-stdin", RW_OPTION_FLAG, &self.copy_stdin, NULL,
         "show the log records that come on standard input on the dashboards"},
        {"announce", RW_OPTION_TEXT, &self.announced_url, "URL",
         "once ready, name this on standard error as the address to open"},
        {"allow-origin", RW_OPTION_LIST, &self.net.origins, "ORIGIN",
         "let pages from this origin connect, such as https://example.com, or * for all"},
        {"max-connections", RW_OPTION_INT, &self.core.connections_max, "N",
         "refuse clients past this many", 1, 1000000},
        {"max-connections-per-address", RW_OPTION_INT, &self.core.address_connections_max, "N",
         "refuse clients past this many from one address, other than loopback", 1, 1000000},
        {"handshake-ms", RW_OPTION_INT, &self.net.handshake_ms, "N",
         "close a connection that has not sent its headers by then", 100, RW_SERVER_WAIT_MS_MAX},
        {"request-ms", RW_OPTION_INT, &self.net.request_ms, "N",
         "the time for an HTTP request's body, and again for its answer", 100,
         RW_SERVER_WAIT_MS_MAX},
        {"trusted-proxy", RW_OPTION_LIST, &self.proxies, "IP[/BITS]",
         "believe the X-Forwarded-For of a proxy with this address"},
        {"allow-guests", RW_OPTION_FLAG, &self.core.allow_guests, NULL,
         "let anyone play without a JWT"},
        {"jwt-key-file", RW_OPTION_LIST, &self.key_files, "PATH",
         "accept JWTs signed for this HS256 secret or RS256 public key, or a folder of them"},
        {"jwt-audience", RW_OPTION_TEXT, &self.core.jwt.audience, "TEXT",
         "the audience that a JWT must name"},
        {"jwt-issuer", RW_OPTION_TEXT, &self.core.jwt.issuer, "TEXT",
         "the issuer that a JWT must name"},
        {"admin-token", RW_OPTION_TEXT, &self.core.admin.token, "TOKEN",
         "make this the admin token of every gateway, in place of a generated one"},
        {"test-clock", RW_OPTION_FLAG, &self.core.admin.test_clock, NULL,
         "let the admin API advance the clock; never in production"},
    };
    const rw_service_def def = {
        .service = RW_SERVICE_GATEWAY,
        .core = &rw_gateway_core,
        .peers = 1U << RW_SERVICE_ROOM,
        .admits = true,
        .options = options,
        .option_count = RW_COUNT_OF(options),
        .settings = &self,
        .frontend = {open_frontend, close_frontend},
    };
    int status = rw_runtime_main(&def, argc, argv);
    rw_server_free(&self.server);
    rw_folders_free(&self.core.publications);
    RW_FREE(self.games);
    RW_FREE(self.game_parents);
    RW_FREE(self.net.origins);
    RW_FREE(self.net.proxies);
    RW_FREE(self.proxies);
    RW_FREE(self.key_files);
    RW_FREE(self.core.jwt.keys);
    rw_arena_free(&self.arena);
    return self.misused ? RW_EXIT_USAGE : status;
}
