#include "bots/driver.h"

#include "base/assert.h"
#include "base/deadlines.h"
#include "base/memory.h"
#include "net/socket.h"
#include "runtime/loop.h"
#include "text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <uv.h>

enum {
    SPARE_FILES = 64,
    CONNECTING_POLL_US = 1000,
    STEP_OVERDUE_US = 50000,
};

typedef struct bots_driver bots_driver;

typedef struct {
    bots_driver *driver;
    uint32_t bot;
    rw_socket *socket;
    uv_poll_t *watch; /* NULL while it connects */
    int events;
    bool opened; /* as far as the swarm knows */
} bot_socket;

struct bots_driver {
    const rw_url *url;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_prepare_t prepare;
    uv_signal_t signals[2];
    bot_socket *sockets;
    uint32_t count, connecting;
    rw_swarm *swarm;
    int64_t step_us; /* when the next step is due */
    bool announced;
};

static void close_socket(void *user, uint32_t bot) {
    bots_driver *driver = user;
    bot_socket *self = &driver->sockets[bot];
    if (self->watch)
        rw_poll_destroy(&self->watch);
    else if (self->socket)
        driver->connecting--;
    rw_socket_close(&self->socket);
    *self = (bot_socket){.driver = driver, .bot = bot};
}

static void on_ready(uv_poll_t *handle, int status, int events);

static void watch(bot_socket *self) {
    if (!self->watch) {
        int descriptor = rw_socket_descriptor(self->socket);
        if (descriptor < 0)
            return;
        self->watch = rw_poll_create(&self->driver->loop, descriptor, self);
        self->driver->connecting--;
    }
    int events = UV_READABLE | (rw_socket_wants_to_write(self->socket) ? UV_WRITABLE : 0);
    if (events != self->events)
        uv_poll_start(self->watch, events, on_ready);
    self->events = events;
}

static void work(bot_socket *self) {
    rw_swarm *swarm = self->driver->swarm;
    rw_socket_work(self->socket, rw_clock_us());
    for (bool more = true; more;) {
        rw_bytes message;
        more = rw_socket_next(self->socket, &message);
        if (!self->opened && rw_socket_is_open(self->socket)) {
            self->opened = true;
            rw_swarm_opened(swarm, self->bot, rw_clock_us());
        }
        if (more)
            rw_swarm_received(swarm, self->bot, message, rw_clock_us());
    }
    const char *problem = rw_socket_problem(self->socket);
    if (problem) {
        rw_swarm_closed(swarm, self->bot, problem, rw_clock_us());
        close_socket(self->driver, self->bot);
    } else {
        watch(self);
    }
}

static void step(bots_driver *driver);

static void on_ready(uv_poll_t *handle, int status, int events) {
    bot_socket *self = handle->data;
    if (status < 0) /* libuv has stopped watching */
        self->events = 0;
    work(self);
    /* While 1,024 sockets are ready, libuv polls up to 48 times before it runs anything else. Bots
     * that are behind would then stop playing, and flatter the server. */
    if (rw_clock_us() - STEP_OVERDUE_US > self->driver->step_us)
        step(self->driver);
}

static void open_socket(void *user, uint32_t bot) {
    bots_driver *driver = user;
    driver->sockets[bot].socket = rw_socket_open(driver->url, NULL);
    driver->connecting++;
}

static void send_message(void *user, uint32_t bot, rw_bytes message) {
    bot_socket *self = &((bots_driver *)user)->sockets[bot];
    if (!self->opened)
        return;
    rw_socket_send(self->socket, message);
    watch(self);
}

/* It only wakes the loop: the work is done in before_sleep. */
static void on_timer(uv_timer_t *timer) {
}

/* A socket that is still connecting has nothing to watch. */
static void go_on_connecting(bots_driver *driver) {
    for (uint32_t i = 0; i < driver->count && driver->connecting; i++)
        if (driver->sockets[i].socket && !driver->sockets[i].watch)
            work(&driver->sockets[i]);
}

static void step(bots_driver *driver) {
    go_on_connecting(driver);
    int64_t wait_us = rw_swarm_step(driver->swarm, rw_clock_us()) - rw_clock_us();
    if (driver->connecting)
        wait_us = RW_MIN(wait_us, CONNECTING_POLL_US);
    rw_swarm_phase phase = rw_swarm_phase_of(driver->swarm);
    if (phase == RW_SWARM_PLAYING && !driver->announced) {
        fprintf(stderr, "roomwire bots: all %u bots are playing\n", driver->count);
        driver->announced = true;
    }
    if (phase == RW_SWARM_DONE)
        uv_stop(&driver->loop);
    driver->step_us = phase == RW_SWARM_DONE ? RW_NEVER : rw_clock_us() + RW_MAX(wait_us, 0);
    uv_update_time(&driver->loop);
    uv_timer_start(&driver->timer, on_timer, (uint64_t)RW_MAX(wait_us + 999, 0) / 1000, 0);
}

static void before_sleep(uv_prepare_t *prepare) {
    step(prepare->data);
}

static void on_signal(uv_signal_t *handle, int number) {
    rw_swarm_stop(((bots_driver *)handle->data)->swarm, rw_clock_us());
}

/* A name lookup takes a file of its own. */
static bool set_file_limit(uint32_t bots) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = RW_MIN((rlim_t)bots * 2 + SPARE_FILES, limit.rlim_max);
    if (limit.rlim_cur >= bots + SPARE_FILES && setrlimit(RLIMIT_NOFILE, &limit) == 0)
        return true;
    return rw_refuse("%u bots need %u open files, but the limit is %ju (ulimit -Hn)", bots,
                     bots + SPARE_FILES, (uintmax_t)limit.rlim_max);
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

static void shut_down(bots_driver *driver) {
    for (uint32_t i = 0; i < driver->count; i++)
        close_socket(driver, i);
    uv_close((uv_handle_t *)&driver->timer, NULL);
    uv_close((uv_handle_t *)&driver->prepare, NULL);
    for (size_t i = 0; i < RW_COUNT_OF(driver->signals); i++)
        uv_close((uv_handle_t *)&driver->signals[i], NULL);
    uv_run(&driver->loop, UV_RUN_DEFAULT);
    uv_loop_close(&driver->loop);
    free(driver->sockets);
}

rw_swarm *rw_bots_drive(const rw_swarm_def *def, const rw_url *url) {
    bots_driver driver = {.url = url, .count = def->rooms * def->clients};
    if (!set_file_limit(driver.count))
        return NULL;
    RW_ASSERT(uv_loop_init(&driver.loop) == 0);
    driver.sockets = rw_alloc(driver.count, sizeof *driver.sockets);
    for (uint32_t i = 0; i < driver.count; i++)
        driver.sockets[i] = (bot_socket){.driver = &driver, .bot = i};
    rw_swarm_sockets sockets = {&driver, open_socket, send_message, close_socket};
    driver.swarm = rw_swarm_create(def, &sockets, rw_clock_us());
    start_handles(&driver);
    uv_run(&driver.loop, UV_RUN_DEFAULT);
    shut_down(&driver);
    return driver.swarm;
}
