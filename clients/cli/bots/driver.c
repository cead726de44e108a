#include "bots/driver.h"

#include "base/assert.h"
#include "base/memory.h"

#include <libwebsockets.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <uv.h>

enum {
    SPARE_FILES = 64,
    READ_BYTES = 16 << 10,
    MESSAGE_BYTES_MAX = 64 << 20, /* a longer one closes the socket */
    QUEUE_BYTES_MAX = 64 << 10,   /* past it, what a bot sends is dropped */
};

typedef struct bots_driver bots_driver;

typedef struct {
    bots_driver *driver;
    uint32_t bot;
    bool open; /* or opening */
    struct lws *wsi;
    rw_buffer partial; /* of a message that comes in pieces */
    rw_buffer queue;   /* for each message its length, then LWS_PRE spare bytes, then itself */
} bot_socket;

struct bots_driver {
    const rw_bots_url *url;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_prepare_t prepare;
    uv_signal_t signals[2];
    struct lws_context *context;
    bot_socket *sockets;
    uint32_t count;
    rw_swarm *swarm;
    bool announced;
};

static int64_t now_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

static void detach(bot_socket *socket) {
    if (socket->wsi)
        lws_set_opaque_user_data(socket->wsi, NULL);
    socket->wsi = NULL;
    socket->open = false;
    rw_buffer_free(&socket->partial);
    rw_buffer_free(&socket->queue);
}

static int lose(bot_socket *socket, const char *reason) {
    detach(socket);
    rw_swarm_closed(socket->driver->swarm, socket->bot, reason, now_us());
    return -1;
}

static int on_piece(bot_socket *socket, rw_bytes piece) {
    bool last = lws_is_final_fragment(socket->wsi) && !lws_remaining_packet_payload(socket->wsi);
    if (socket->partial.length + piece.length > MESSAGE_BYTES_MAX)
        return lose(socket, "a message was too large");
    if (!last || socket->partial.length) {
        rw_buffer_append(&socket->partial, piece.data, piece.length);
        piece = rw_buffer_bytes(&socket->partial);
    }
    if (last) {
        rw_swarm_received(socket->driver->swarm, socket->bot, piece, now_us());
        socket->partial.length = 0;
    }
    return 0;
}

static int on_writable(bot_socket *socket) {
    rw_buffer *queue = &socket->queue;
    size_t length = 0;
    if (!queue->length)
        return 0;
    memcpy(&length, queue->data, sizeof length);
    uint8_t *message = queue->data + sizeof length + LWS_PRE;
    if (lws_write(socket->wsi, message, length, LWS_WRITE_BINARY) < 0)
        return lose(socket, "a write failed");
    queue->length -= sizeof length + LWS_PRE + length;
    memmove(queue->data, message + length, queue->length);
    if (queue->length)
        lws_callback_on_writable(socket->wsi);
    return 0;
}

/* libwebsockets has vague words for what the system can name, such as a refusal. */
static const char *connect_error(struct lws *wsi, const char *words) {
    int error = 0;
    socklen_t size = sizeof error;
    if (getsockopt(lws_get_socket_fd(wsi), SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error)
        return strerror(error);
    return words ? words : "the connection failed";
}

static int on_event(struct lws *wsi, enum lws_callback_reasons event, void *user, void *in,
                    size_t length) {
    bot_socket *socket = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!socket)
        return 0;
    switch (event) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        socket->wsi = wsi;
        rw_swarm_opened(socket->driver->swarm, socket->bot, now_us());
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        return on_piece(socket, (rw_bytes){in, length});
    case LWS_CALLBACK_CLIENT_WRITEABLE:
        return on_writable(socket);
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        socket->wsi = wsi;
        return lose(socket, connect_error(wsi, in));
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        socket->wsi = wsi;
        lose(socket, "the connection was closed");
        return 0;
    default:
        return 0;
    }
}

static const struct lws_protocols protocols[] = {
    {.name = "bot", .callback = on_event, .rx_buffer_size = READ_BYTES},
    {0},
};

static void open_socket(void *user, uint32_t bot) {
    bots_driver *driver = user;
    bot_socket *socket = &driver->sockets[bot];
    struct lws_client_connect_info info = {
        .context = driver->context,
        .address = driver->url->host,
        .port = driver->url->port,
        .path = driver->url->path,
        .host = driver->url->authority,
        .local_protocol_name = protocols[0].name,
        .opaque_user_data = socket,
        .pwsi = &socket->wsi,
    };
    /* A failure at this stage may or may not have reached on_event. */
    socket->open = true;
    if (!lws_client_connect_via_info(&info) && socket->open) {
        socket->wsi = NULL;
        lose(socket, "the connection failed");
    }
}

static void send_message(void *user, uint32_t bot, rw_bytes message) {
    bot_socket *socket = &((bots_driver *)user)->sockets[bot];
    if (!socket->wsi || socket->queue.length > QUEUE_BYTES_MAX)
        return;
    rw_buffer_append(&socket->queue, &message.length, sizeof message.length);
    rw_buffer_extend(&socket->queue, LWS_PRE);
    rw_buffer_append(&socket->queue, message.data, message.length);
    lws_callback_on_writable(socket->wsi);
}

static void close_socket(void *user, uint32_t bot) {
    bot_socket *socket = &((bots_driver *)user)->sockets[bot];
    struct lws *wsi = socket->wsi;
    detach(socket);
    if (wsi)
        lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

/* It only wakes the loop: the work is done in before_sleep. */
static void on_timer(uv_timer_t *timer) {
}

static void before_sleep(uv_prepare_t *prepare) {
    bots_driver *driver = prepare->data;
    int64_t wait_us = rw_swarm_step(driver->swarm, now_us()) - now_us();
    rw_swarm_phase phase = rw_swarm_phase_of(driver->swarm);
    if (phase == RW_SWARM_PLAYING && !driver->announced) {
        fprintf(stderr, "roomwire bots: all %u bots are playing\n", driver->count);
        driver->announced = true;
    }
    if (phase == RW_SWARM_DONE)
        uv_stop(&driver->loop);
    uv_update_time(&driver->loop);
    uv_timer_start(&driver->timer, on_timer, (uint64_t)RW_MAX(wait_us + 999, 0) / 1000, 0);
}

static void on_signal(uv_signal_t *handle, int number) {
    rw_swarm_stop(((bots_driver *)handle->data)->swarm, now_us());
}

/* libwebsockets sizes its tables by the limit, so a huge one is lowered too. A socket that is
 * closing may overlap with its successor. */
static bool set_file_limit(uint32_t bots) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = RW_MIN((rlim_t)bots * 2 + SPARE_FILES, limit.rlim_max);
    if (limit.rlim_cur >= bots + SPARE_FILES && setrlimit(RLIMIT_NOFILE, &limit) == 0)
        return true;
    fprintf(stderr,
            "roomwire bots: %u bots need %u open files, but the limit is %ju (ulimit -Hn)\n", bots,
            bots + SPARE_FILES, (uintmax_t)limit.rlim_max);
    return false;
}

static bool create_context(bots_driver *driver) {
    /* libwebsockets would send even loopback connections through this proxy. */
    unsetenv("http_proxy");
    lws_set_log_level(0, NULL);
    void *loops[] = {&driver->loop};
    driver->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .foreign_loops = loops,
        .pcontext = &driver->context,
        .pt_serv_buf_size = READ_BYTES,
        .gid = -1,
        .uid = -1,
    });
    if (!driver->context)
        fputs("roomwire bots: cannot start libwebsockets; is libwebsockets-evlib-uv installed?\n",
              stderr);
    return driver->context != NULL;
}

static void start_handles(bots_driver *driver) {
    static const int numbers[] = {SIGINT, SIGTERM};
    signal(SIGPIPE, SIG_IGN);
    uv_timer_init(&driver->loop, &driver->timer);
    uv_prepare_init(&driver->loop, &driver->prepare);
    driver->prepare.data = driver;
    uv_prepare_start(&driver->prepare, before_sleep);
    for (size_t i = 0; i < RW_COUNT_OF(numbers); i++) {
        uv_signal_init(&driver->loop, &driver->signals[i]);
        driver->signals[i].data = driver;
        uv_signal_start(&driver->signals[i], on_signal, numbers[i]);
    }
}

/* libwebsockets finishes closing only while the loop runs. */
static void shut_down(bots_driver *driver) {
    for (uint32_t i = 0; i < driver->count; i++)
        close_socket(driver, i);
    uv_close((uv_handle_t *)&driver->timer, NULL);
    uv_close((uv_handle_t *)&driver->prepare, NULL);
    for (size_t i = 0; i < RW_COUNT_OF(driver->signals); i++)
        uv_close((uv_handle_t *)&driver->signals[i], NULL);
    uv_run(&driver->loop, UV_RUN_NOWAIT);
    lws_context_destroy(driver->context);
    uv_run(&driver->loop, UV_RUN_DEFAULT);
    if (driver->context)
        lws_context_destroy(driver->context);
    uv_loop_close(&driver->loop);
    free(driver->sockets);
}

rw_swarm *rw_bots_drive(const rw_swarm_def *def, const rw_bots_url *url) {
    bots_driver driver = {.url = url, .count = def->rooms * def->clients};
    if (!set_file_limit(driver.count))
        return NULL;
    RW_ASSERT(uv_loop_init(&driver.loop) == 0);
    if (!create_context(&driver))
        return NULL;
    driver.sockets = rw_alloc(driver.count, sizeof *driver.sockets);
    for (uint32_t i = 0; i < driver.count; i++)
        driver.sockets[i] = (bot_socket){.driver = &driver, .bot = i};
    rw_swarm_sockets sockets = {&driver, open_socket, send_message, close_socket};
    driver.swarm = rw_swarm_create(def, &sockets, now_us());
    start_handles(&driver);
    uv_run(&driver.loop, UV_RUN_DEFAULT);
    shut_down(&driver);
    return driver.swarm;
}
