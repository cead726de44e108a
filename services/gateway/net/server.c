#include "net/server.h"

#include "base/assert.h"
#include "base/log.h"
#include "net/exchange.h"
#include "net/websocket.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LIBRARY_DESCRIPTOR_MIN = 1024,
    SPARE_DESCRIPTORS = 1024, /* for the bus, Redis and files */
    /* The library's own timeouts cannot be turned off, so they come after every one of ours. */
    LIBRARY_SECONDS = 2 * RW_UPLOAD_PATIENCE * RW_SERVER_WAIT_MS_MAX / 1000,
    HEADER_BYTES_MAX = 16 << 10,
    RECEIVE_PIECE_BYTES = 2048, /* allocated for each connection */
    SEND_PIECE_BYTES = 1 << 20, /* the default would cut frames into sends of 4 KiB */
};

rw_server *rw_server_of(struct lws *wsi) {
    return lws_context_user(lws_get_context(wsi));
}

void rw_server_limit(struct lws *wsi, int seconds) {
    lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, seconds);
    /* libwebsockets sets its timer only after an event of its own, so one is made. */
    lws_cancel_service(lws_get_context(wsi));
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_RECEIVE_PONG:
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
    case LWS_CALLBACK_CLOSED:
        return rw_websocket_event(wsi, reason, user, (rw_bytes){in, length});
    case LWS_CALLBACK_WSI_DESTROY:
        rw_visit_end(&rw_server_of(wsi)->visits, wsi);
        return rw_exchange_event(wsi, reason, (rw_bytes){0});
    default:
        return rw_exchange_event(wsi, reason, (rw_bytes){in, length});
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "roomwire",
     .callback = on_event,
     .per_session_data_size = sizeof(rw_websocket),
     .rx_buffer_size = RECEIVE_PIECE_BYTES,
     .tx_packet_size = SEND_PIECE_BYTES},
    {0},
};

static void on_library_log(int level, const char *line) {
    RW_LOG_DEBUG("websocket_library", RW_TEXT("message", line));
}

static void on_accepted(void *user, int descriptor) {
    rw_server *server = user;
    /* If this fails, it closes the descriptor. */
    struct lws *wsi = lws_adopt_socket_vhost(server->vhost, descriptor);
    if (wsi)
        rw_visit_allow(&server->visits, wsi, RW_VISIT_HANDSHAKE, server->settings->handshake_ms);
}

static bool has_room(void *user) {
    return rw_visits_have_room(&((rw_server *)user)->visits);
}

/* libwebsockets sizes its tables from this limit, which is a billion in some containers and 1024
 * in most shells. */
static void fit_descriptor_limit(int64_t connections_max) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = RW_MIN(limit.rlim_max, (rlim_t)connections_max + RW_HANDSHAKES_MAX +
                                                RW_REQUESTS_MAX + SPARE_DESCRIPTORS);
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < (rlim_t)connections_max)
        RW_LOG_WARN("few_descriptors", RW_INT("limit", limit.rlim_cur),
                    RW_INT("max_connections", connections_max));
}

/* As it ends, libwebsockets closes its own eventfd twice, a moment apart. If ZeroMQ's thread is
 * given that number meanwhile, it aborts. New descriptors get the lowest free number, so this one
 * is pushed far above those that a stopping gateway still uses. */
static struct lws_context *create_context(const struct lws_context_creation_info *info) {
    int fillers[LIBRARY_DESCRIPTOR_MIN];
    size_t wanted = RW_MIN(RW_COUNT_OF(fillers), (size_t)sysconf(_SC_OPEN_MAX) / 2), count = 0;
    while (count < wanted && (fillers[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        count++;
    struct lws_context *context = lws_create_context(info);
    while (count)
        close(fillers[--count]);
    return context;
}

static bool start_library(rw_server *server) {
    /* The core pings, and closes with a reason, so the library's own idle check is off. */
    static const lws_retry_bo_t no_idle_check = {0};
    void *loops[] = {rw_runtime_loop(server->runtime)};
    lws_set_log_level(LLL_ERR | LLL_WARN, on_library_log);
    server->context = create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .foreign_loops = loops,
        .pcontext = &server->context,
        .user = server,
        .gid = -1,
        .uid = -1,
        .timeout_secs = LIBRARY_SECONDS,
        .timeout_secs_ah_idle = LIBRARY_SECONDS,
        .max_http_header_data = HEADER_BYTES_MAX,
        .retry_and_idle_policy = &no_idle_check,
    });
    if (!server->context) {
        RW_LOG_ERROR("listen_failed",
                     RW_TEXT("reason", "libwebsockets did not start: is its libuv plugin "
                                       "(libwebsockets-evlib-uv) installed?"));
        return false;
    }
    server->vhost = lws_get_vhost_by_name(server->context, "default");
    RW_ASSERT(server->vhost != NULL);
    rw_visits_open(&server->visits, rw_runtime_loop(server->runtime));
    TAILQ_INIT(&server->metered);
    uv_timer_init(rw_runtime_loop(server->runtime), &server->meter_timer);
    server->meter_timer.data = server;
    return true;
}

bool rw_server_open(rw_server *server, rw_runtime *runtime, const rw_server_settings *settings,
                    int64_t connections_max) {
    server->settings = settings;
    server->runtime = runtime;
    server->listener = (rw_listener){.accepted = on_accepted, .has_room = has_room, .user = server};
    fit_descriptor_limit(connections_max);
    if (rw_listener_open(&server->listener, rw_runtime_loop(runtime), settings->ip,
                         (int)settings->port, settings->share_port) &&
        start_library(server))
        return true;
    rw_listener_close(&server->listener);
    return false;
}

void rw_server_close(rw_server *server) {
    rw_listener_close(&server->listener);
    if (!server->context)
        return;
    rw_visits_close(&server->visits);
    uv_close((uv_handle_t *)&server->meter_timer, NULL);
    lws_context_destroy(server->context);
}

void rw_server_free(rw_server *server) {
    /* On a loop that is not its own, the library frees its memory in a second call. */
    if (server->context)
        lws_context_destroy(server->context);
    rw_visits_free(&server->visits);
    rw_buffer_free(&server->frame);
}
