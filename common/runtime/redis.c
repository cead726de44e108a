#include "runtime/redis.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/vec.h"
#include "runtime/loop.h"

enum {
    BACKOFF_MS_MIN = 16,
    BACKOFF_MS_MAX = 250,
    /* Not 0, so that a caller who retries at once does not spin. */
    FAILURE_DELAY_MS = 5,
    /* At the end, a caller who answers each failure with a new request is told this many times. */
    LAST_FAILURE_ROUNDS = 16,
    REFUSAL_LOG_PERIOD_MS = 1000,
    /* EVALSHA, the script, the number of keys, and the prelude's time. */
    LEADING_WORDS = 4,
};

typedef struct request {
    struct request *next;
    const rw_script *script;
    rw_store_done *done;
    void *user;
    const char *failure;
    int64_t started_us;
    size_t count, bytes;
    rw_bytes arguments[]; /* their bytes follow; kept in case the script must be sent again */
} request;

typedef struct {
    request *first, *last;
    size_t count, bytes;
} request_queue;

struct rw_redis {
    rw_redis_def def;
    uv_loop_t *loop;
    rw_dial *dial;
    redisContext *context;
    uv_poll_t *poll;
    int watched;         /* the events that `poll` waits for */
    bool ready;          /* Redis has answered PING, so it is not still loading */
    bool authenticating; /* the next reply is to AUTH */
    bool unflushed;
    uv_timer_t *retry, *timeout, *report;
    uint64_t backoff_ms, random, next_refusal_log_ms;
    request_queue sent, failed;
    rw_map known_scripts; /* those whose source has gone over this connection */
    rw_arena scratch;
    rw_redis_stats stats;
};

static void queue_push(request_queue *queue, request *item) {
    item->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = item;
    queue->last = item;
    queue->count++;
    queue->bytes += item->bytes;
}

static request *queue_pop(request_queue *queue) {
    request *item = queue->first;
    if (item) {
        queue->first = item->next;
        queue->count--;
        queue->bytes -= item->bytes;
    }
    return item;
}

static void finish(rw_redis *redis, request *item, const rw_reply *reply) {
    redis->stats.failures += reply->kind == RW_REPLY_FAILED;
    if (redis->def.before_done)
        redis->def.before_done(redis->def.user);
    if (item->done)
        item->done(item->user, reply);
    free(item);
}

static void report_failures(uv_timer_t *timer) {
    rw_redis *redis = timer->data;
    request_queue failed = redis->failed;
    redis->failed = (request_queue){0};
    for (request *item; (item = queue_pop(&failed));)
        finish(redis, item, &(rw_reply){RW_REPLY_FAILED, .text = rw_bytes_of_text(item->failure)});
}

static void fail_later(rw_redis *redis, request *item, const char *reason) {
    item->failure = reason;
    if (!redis->failed.first)
        uv_timer_start(redis->report, report_failures, FAILURE_DELAY_MS, 0);
    queue_push(&redis->failed, item);
}

static void disconnect(rw_redis *redis) {
    rw_dial_cancel(&redis->dial);
    rw_poll_destroy(&redis->poll);
    redisFree(redis->context);
    redis->context = NULL;
    redis->watched = 0;
    redis->ready = redis->unflushed = false;
    uv_timer_stop(redis->timeout);
    rw_map_free(&redis->known_scripts);
    for (request *item; (item = queue_pop(&redis->sent));)
        fail_later(redis, item, "the connection to Redis was lost");
}

static void on_retry(uv_timer_t *timer);

static void drop(rw_redis *redis, const char *reason) {
    char *kept = rw_strdup(reason); /* it may belong to the context */
    disconnect(redis);
    redis->backoff_ms = RW_MIN(RW_MAX(redis->backoff_ms * 2, BACKOFF_MS_MIN), BACKOFF_MS_MAX);
    uint64_t jitter_ms = rw_random(&redis->random) % (redis->backoff_ms / 2);
    uv_timer_start(redis->retry, on_retry, redis->backoff_ms - jitter_ms, 0);
    redis->def.changed(redis->def.user, kept);
    free(kept);
}

/* A script's first use on a connection carries its source. Waiting for NOSCRIPT instead would put
 * the second attempt behind later requests. */
static void transmit(rw_redis *redis, request *item) {
    const rw_script *script = item->script;
    bool known = rw_map_get(&redis->known_scripts, (uintptr_t)script) != NULL;
    rw_map_put(&redis->known_scripts, (uintptr_t)script, redis);
    const char *leading[LEADING_WORDS] = {known ? "EVALSHA" : "EVAL",
                                          known ? script->sha1 : script->source, "0", ""};
    size_t count = LEADING_WORDS + item->count;
    const char **words = rw_alloc(count, sizeof *words);
    size_t *lengths = rw_alloc(count, sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        rw_bytes word =
            i < LEADING_WORDS ? rw_bytes_of_text(leading[i]) : item->arguments[i - LEADING_WORDS];
        words[i] = (const char *)word.data;
        lengths[i] = word.length;
    }
    RW_ASSERT(redisAppendCommandArgv(redis->context, (int)count, words, lengths) == REDIS_OK);
    free(words);
    free(lengths);
    queue_push(&redis->sent, item);
    redis->unflushed = true;
}

rw_reply rw_redis_convert(const redisReply *from, rw_arena *arena) {
    rw_reply reply = {.text = rw_bytes_of_text("")};
    if (from->type == REDIS_REPLY_INTEGER) {
        reply.kind = RW_REPLY_INTEGER;
        reply.integer = from->integer;
    } else if (from->type == REDIS_REPLY_ARRAY) {
        rw_reply *items = RW_ARENA_NEW(arena, rw_reply, from->elements);
        for (size_t i = 0; i < from->elements; i++)
            items[i] = rw_redis_convert(from->element[i], arena);
        reply.kind = RW_REPLY_ARRAY;
        reply.items = items;
        reply.count = from->elements;
    } else if (from->str) {
        reply.kind = from->type == REDIS_REPLY_ERROR ? RW_REPLY_FAILED : RW_REPLY_TEXT;
        reply.text = (rw_bytes){(const uint8_t *)from->str, (size_t)from->len};
    }
    return reply;
}

static void log_refusal(rw_redis *redis, const request *item, const char *reason) {
    if (uv_now(redis->loop) < redis->next_refusal_log_ms)
        return;
    redis->next_refusal_log_ms = uv_now(redis->loop) + REFUSAL_LOG_PERIOD_MS;
    RW_LOG_WARN("redis_refused", RW_TEXT("operation", item->script->name),
                RW_TEXT("reason", reason));
}

static void take_greeting(rw_redis *redis, const redisReply *raw) {
    if (raw->type == REDIS_REPLY_ERROR) {
        const char *denial = rw_redis_explain_denial(raw->str);
        drop(redis, denial ? denial : raw->str);
    } else if (redis->authenticating) {
        redis->authenticating = false;
    } else {
        redis->ready = true;
        redis->backoff_ms = 0;
        redis->def.changed(redis->def.user, NULL);
    }
}

static void take_reply(rw_redis *redis, const redisReply *raw) {
    bool refused = raw->type == REDIS_REPLY_ERROR;
    if (!redis->ready) {
        take_greeting(redis, raw);
        return;
    }
    request *item = queue_pop(&redis->sent);
    if (!item) {
        drop(redis, refused ? raw->str : "Redis sent a reply that nobody asked for");
    } else if (refused && !strncmp(raw->str, "NOSCRIPT", strlen("NOSCRIPT"))) {
        rw_map_remove(&redis->known_scripts, (uintptr_t)item->script);
        transmit(redis, item);
    } else {
        if (refused)
            log_refusal(redis, item, raw->str);
        rw_histogram_add(&redis->stats.latency_us, rw_clock_us() - item->started_us);
        rw_reply reply = rw_redis_convert(raw, &redis->scratch);
        finish(redis, item, &reply);
        rw_arena_reset(&redis->scratch);
    }
}

static void read_replies(rw_redis *redis) {
    int status = redisBufferRead(redis->context);
    while (status == REDIS_OK && redis->context) {
        void *reply = NULL;
        status = redisGetReplyFromReader(redis->context, &reply);
        if (!reply)
            break;
        take_reply(redis, reply);
        freeReplyObject(reply);
    }
    if (status != REDIS_OK)
        drop(redis, redis->context->errstr);
}

static void on_socket(uv_poll_t *poll, int status, int events);
static void on_timeout(uv_timer_t *timer);

static void watch(rw_redis *redis, int events) {
    if (events != redis->watched)
        uv_poll_start(redis->poll, events, on_socket);
    redis->watched = events;
}

static void restart_timeout(rw_redis *redis) {
    if (redis->ready && !redis->sent.first)
        uv_timer_stop(redis->timeout);
    else
        uv_timer_start(redis->timeout, on_timeout, redis->def.timeout_ms, 0);
}

/* A failure is left in the context, for on_socket to find. */
static void write_requests(rw_redis *redis) {
    int finished = 0;
    redis->unflushed = false;
    bool failed = redisBufferWrite(redis->context, &finished) != REDIS_OK;
    watch(redis, finished && !failed ? UV_READABLE : UV_READABLE | UV_WRITABLE);
}

static void on_socket(uv_poll_t *poll, int status, int events) {
    rw_redis *redis = poll->data;
    if (status < 0) {
        int error = 0;
        getsockopt(redis->context->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
        drop(redis, strerror(error ? error : ECONNRESET));
        return;
    }
    if (events & UV_WRITABLE)
        write_requests(redis);
    if (events & UV_READABLE || redis->context->err)
        read_replies(redis);
    if (redis->context)
        restart_timeout(redis);
    rw_redis_flush(redis);
}

static void on_timeout(uv_timer_t *timer) {
    rw_redis *redis = timer->data;
    /* If the reply is there, it was this process that stalled. */
    if (redis->context && recv(redis->context->fd, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) > 0)
        restart_timeout(redis);
    else
        drop(redis, "Redis does not answer");
}

static void on_dialled(void *user, redisContext *context, const char *reason) {
    rw_redis *redis = user;
    if (!context) {
        drop(redis, reason);
        return;
    }
    redis->context = context;
    redis->poll = rw_poll_create(redis->loop, context->fd, redis);
    const char *password = redis->def.address.password.text;
    redis->authenticating = *password != 0;
    if (redis->authenticating)
        RW_ASSERT(redisAppendCommand(context, "AUTH %s", password) == REDIS_OK);
    RW_ASSERT(redisAppendCommand(context, "PING") == REDIS_OK);
    watch(redis, UV_READABLE | UV_WRITABLE);
    restart_timeout(redis);
}

static void on_retry(uv_timer_t *timer) {
    rw_redis *redis = timer->data;
    rw_dial_start(redis->loop, &redis->def.address, &redis->dial, on_dialled, redis);
}

rw_redis *rw_redis_create(uv_loop_t *loop, const rw_redis_def *def) {
    rw_redis *redis = RW_NEW(rw_redis);
    redis->def = *def;
    redis->loop = loop;
    redis->random = uv_hrtime();
    redis->retry = rw_timer_create(loop, redis);
    redis->timeout = rw_timer_create(loop, redis);
    redis->report = rw_timer_create(loop, redis);
    uv_timer_start(redis->retry, on_retry, 0, 0);
    return redis;
}

void rw_redis_destroy(rw_redis **pointer) {
    rw_redis *redis = *pointer;
    if (!redis)
        return;
    disconnect(redis);
    for (int round = 0; round < LAST_FAILURE_ROUNDS && redis->failed.first; round++)
        report_failures(redis->report);
    for (request *item; (item = queue_pop(&redis->failed));)
        free(item);
    rw_timer_destroy(&redis->retry);
    rw_timer_destroy(&redis->timeout);
    rw_timer_destroy(&redis->report);
    rw_arena_free(&redis->scratch);
    free(redis);
    *pointer = NULL;
}

static request *copy_arguments(const rw_bytes *arguments, size_t count, size_t bytes) {
    request *item = rw_alloc(1, sizeof *item + count * sizeof *arguments + bytes);
    item->count = count;
    item->bytes = bytes;
    uint8_t *at = (uint8_t *)&item->arguments[count];
    for (size_t i = 0; i < count; i++) {
        item->arguments[i] = (rw_bytes){at, arguments[i].length};
        if (arguments[i].length)
            at = mempcpy(at, arguments[i].data, arguments[i].length);
    }
    return item;
}

static const char *reason_to_refuse(const rw_redis *redis, size_t bytes) {
    if (!redis->ready)
        return "not connected to Redis";
    if (redis->sent.count >= RW_REDIS_REQUESTS_MAX ||
        redis->sent.bytes + bytes > RW_REDIS_REQUEST_BYTES_MAX)
        return "too many requests are waiting for Redis";
    return NULL;
}

void rw_redis_run(rw_redis *redis, const rw_script *script, const rw_bytes *arguments, size_t count,
                  rw_store_done *done, void *user) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += arguments[i].length;
    const char *refusal = reason_to_refuse(redis, bytes);
    request *item = refusal ? RW_NEW(request) : copy_arguments(arguments, count, bytes);
    item->script = script;
    item->done = done;
    item->user = user;
    item->started_us = rw_clock_us();
    redis->stats.requests++;
    if (refusal) {
        fail_later(redis, item, refusal);
        return;
    }
    redis->stats.bytes += bytes;
    transmit(redis, item);
    if (redis->sent.count == 1)
        restart_timeout(redis);
}

void rw_redis_flush(rw_redis *redis) {
    if (redis->unflushed)
        write_requests(redis);
}

void rw_redis_hurry(rw_redis *redis) {
    if (uv_is_active((uv_handle_t *)redis->retry))
        uv_timer_start(redis->retry, on_retry, 0, 0);
}

bool rw_redis_ready(const rw_redis *redis) {
    return redis->ready;
}

size_t rw_redis_in_flight(const rw_redis *redis) {
    return redis->sent.count;
}

bool rw_redis_local_ip(const rw_redis *redis, char ip[INET_ADDRSTRLEN]) {
    struct sockaddr_in local = {0};
    socklen_t size = sizeof local;
    return redis->ready && getsockname(redis->context->fd, (struct sockaddr *)&local, &size) == 0 &&
           local.sin_family == AF_INET && uv_ip4_name(&local, ip, INET_ADDRSTRLEN) == 0;
}

rw_redis_stats rw_redis_take_stats(rw_redis *redis) {
    rw_redis_stats stats = redis->stats;
    redis->stats = (rw_redis_stats){0};
    return stats;
}
