/* Stands in for hiredis, under the real common/runtime/redis.c. The linker sends that file's calls
 * here (see sim.cmake), since the simulator needs the library itself for the real Redis.
 *
 * What a process has written may still run after it has given the connection up, or has died. */
#include "engine/store.h"

#include "base/assert.h"
#include "base/memory.h"
#include "engine/network.h"
#include "runtime/redis.h"

#include <stdio.h>

enum {
    LEADING_WORDS = 4, /* the command, the script, the number of keys, and the time */
};

typedef struct {
    const rw_script *script; /* NULL for PING */
    size_t count;
    rw_bytes arguments[]; /* their bytes follow */
} request;

typedef struct {
    redisContext context; /* first, so that it finds the rest */
    sim_node *node;
    sim_pipe up, down; /* requests; replies, and NULL for a reset */
    RW_VEC(request *) unwritten;
    RW_VEC(redisReply *) unread;
    bool dropped; /* by Redis */
    bool reset;   /* and the process can tell */
    bool freed;
} connection;

static RW_VEC(connection *) connections;
static const rw_script *last_script;
static bool is_down;

__typeof__(rw_redis_run) __real_rw_redis_run, __wrap_rw_redis_run;
__typeof__(redisConnectUnixNonBlock) __wrap_redisConnectUnixNonBlock;
__typeof__(redisFree) __wrap_redisFree;
__typeof__(redisAppendCommand) __wrap_redisAppendCommand;
__typeof__(redisAppendCommandArgv) __wrap_redisAppendCommandArgv;
__typeof__(redisBufferWrite) __wrap_redisBufferWrite;
__typeof__(redisBufferRead) __wrap_redisBufferRead;
__typeof__(redisGetReplyFromReader) __wrap_redisGetReplyFromReader;
__typeof__(recv) __wrap_recv;

static void drop(connection *self) {
    if (!self->dropped && !self->freed)
        sim_pipe_send(&self->down, NULL);
    self->dropped = true;
}

void sim_store_set_down(bool down) {
    is_down = down;
    RW_EACH (each, connections)
        if (down)
            drop(*each);
}

static redisReply *run(connection *self, const request *asked) {
    if (asked->script)
        return sim_redis_run(&self->node->process, asked->script, asked->arguments, asked->count);
    redisReply *pong = RW_NEW(redisReply);
    pong->type = REDIS_REPLY_NIL;
    return pong;
}

static void reach_redis(void *owner, void *packet) {
    connection *self = owner;
    if (is_down)
        drop(self);
    if (!self->dropped && sim_chance(sim_weather.store_loss)) {
        bool ran = sim_chance(0.5);
        if (ran)
            freeReplyObject(run(self, packet));
        const char *fault = ran ? "fault: store reply lost" : "fault: store request lost";
        sim_count(fault, 1);
        sim_trace("%s, of %s", fault, self->node->process.name);
        drop(self);
    }
    if (!self->dropped)
        sim_pipe_send(&self->down, run(self, packet));
    free(packet);
}

static void reach_process(void *owner, void *packet) {
    connection *self = owner;
    if (self->freed) {
        freeReplyObject(packet);
        return;
    }
    if (packet)
        RW_PUSH(self->unread, packet);
    else
        self->reset = true;
    sim_descriptor_signal(self->context.fd, UV_READABLE);
}

/* A request names its script only by text, so this notes which that is. */
void __wrap_rw_redis_run(rw_redis *redis, const rw_script *script, const rw_bytes *arguments,
                         size_t count, rw_store_done *done, void *user) {
    last_script = script;
    __real_rw_redis_run(redis, script, arguments, count, done, user);
}

redisContext *__wrap_redisConnectUnixNonBlock(const char *path) {
    connection *self = SIM_KEEP(connection);
    *self = (connection){.context.fd = sim_descriptor_open(),
                         .node = sim_current,
                         .up = {sim_current, NULL, reach_redis, self},
                         .down = {NULL, sim_current, reach_process, self}};
    RW_PUSH(connections, self);
    sim_descriptor_signal(self->context.fd, UV_WRITABLE);
    return &self->context;
}

void __wrap_redisFree(redisContext *context) {
    connection *self = (connection *)context;
    if (!self)
        return;
    self->freed = true;
    RW_EACH (each, self->unwritten)
        free(*each);
    RW_EACH (each, self->unread)
        freeReplyObject(*each);
    RW_FREE(self->unwritten);
    RW_FREE(self->unread);
}

int __wrap_redisAppendCommand(redisContext *context, const char *format, ...) {
    RW_ASSERT(!strcmp(format, "PING"));
    RW_PUSH(((connection *)context)->unwritten, RW_NEW(request));
    return REDIS_OK;
}

int __wrap_redisAppendCommandArgv(redisContext *context, int word_count, const char **words,
                                  const size_t *lengths) {
    RW_ASSERT(words[1] == last_script->sha1 || words[1] == last_script->source);
    size_t count = (size_t)word_count - LEADING_WORDS, bytes = 0;
    words += LEADING_WORDS;
    lengths += LEADING_WORDS;
    for (size_t i = 0; i < count; i++)
        bytes += lengths[i] + 1;
    request *asked = rw_alloc(1, sizeof *asked + count * sizeof *asked->arguments + bytes);
    asked->script = last_script;
    asked->count = count;
    uint8_t *at = (uint8_t *)&asked->arguments[count];
    for (size_t i = 0; i < count; at += lengths[i++] + 1)
        asked->arguments[i] = (rw_bytes){memcpy(at, words[i], lengths[i]), lengths[i]};
    RW_PUSH(((connection *)context)->unwritten, asked);
    return REDIS_OK;
}

int __wrap_redisBufferWrite(redisContext *context, int *done) {
    connection *self = (connection *)context;
    *done = true;
    if (self->node->muted)
        return REDIS_OK;
    RW_EACH (each, self->unwritten)
        sim_pipe_send(&self->up, *each);
    self->unwritten.count = 0;
    return REDIS_OK;
}

/* The replies that came before a reset are read first. */
int __wrap_redisBufferRead(redisContext *context) {
    connection *self = (connection *)context;
    if (!self->reset)
        return REDIS_OK;
    if (self->unread.count) {
        sim_descriptor_signal(context->fd, UV_READABLE);
        return REDIS_OK;
    }
    context->err = REDIS_ERR_EOF;
    snprintf(context->errstr, sizeof context->errstr, "Server closed the connection");
    return REDIS_ERR;
}

int __wrap_redisGetReplyFromReader(redisContext *context, void **reply) {
    connection *self = (connection *)context;
    *reply = self->unread.count ? self->unread.items[0] : NULL;
    if (*reply)
        RW_ERASE(self->unread, 0, 1);
    return REDIS_OK;
}

/* Only ever a peek at a connection to Redis. */
ssize_t __wrap_recv(int descriptor, void *buffer, size_t length, int flags) {
    RW_EACH (each, connections)
        if ((*each)->context.fd == descriptor && (*each)->unread.count)
            return 1;
    return -1;
}
