/* Scripts run one at a time on a real Redis, and are told the time. Two things in Redis would
 * still differ between runs: the order of a hash table, which is kept from being used, and the
 * expiry of keys, which is done here by the simulated clock. */
#include "runtime/redis.h"
#include "base/arena.h"
#include "base/assert.h"
#include "base/map.h"
#include "base/text.h"
#include "engine/store.h"
#include "store/scripts.h"

#include <inttypes.h>
#include <stdarg.h>
#include <unistd.h>

enum {
    WORDS_MAX = 32,
    CONNECT_TRIES = 6000,
    CONNECT_PAUSE_US = 5000,
};

/* Goes before a script that sets a key to expire. What lasts over a minute outlasts a seed. */
static const char expiry_shim[] =
    "local real = redis local redis = setmetatable({ call = function(command, ...) "
    "local key, ms = ... if command == 'PEXPIRE' and tonumber(ms) <= 60000 then "
    "return real.call('ZADD', 'sim:expiry', string.format('%.0f', ARGV[1] + ms), key) end "
    "return real.call(command, ...) end }, { __index = real }) ";

static const char expiry_sweep[] =
    "#!lua flags=allow-oom\n"
    "for _, key in ipairs(redis.call('ZRANGE', 'sim:expiry', 0, ARGV[1], 'BYSCORE')) do "
    "redis.call('DEL', key) redis.call('ZREM', 'sim:expiry', key) end";

static struct {
    redisContext *context;
    rw_map hashes; /* by script: what Redis knows it as */
    bool sweeping;
    redisReply *lent;
    rw_arena lent_arena, arena;
} redis;

static redisReply *command(const rw_bytes *words, size_t count, rw_arena *arena) {
    const char **texts = RW_ARENA_NEW(arena, const char *, count);
    size_t *lengths = RW_ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        texts[i] = (const char *)words[i].data;
        lengths[i] = words[i].length;
    }
    redisReply *reply = redisCommandArgv(redis.context, (int)count, texts, lengths);
    if (!reply)
        sim_fail("simulator", "the real Redis is gone: %s", redis.context->errstr);
    return reply;
}

const rw_reply *sim_redis(const char *word, ...) {
    rw_bytes words[WORDS_MAX];
    size_t count = 0;
    va_list arguments;
    va_start(arguments, word);
    for (; word && count < WORDS_MAX; word = va_arg(arguments, const char *))
        words[count++] = rw_bytes_of_text(word);
    va_end(arguments);
    RW_ASSERT(!word);
    redisReply *raw = command(words, count, &redis.lent_arena);
    freeReplyObject(redis.lent);
    rw_arena_reset(&redis.lent_arena);
    redis.lent = raw;
    rw_reply *reply = RW_ARENA_NEW(&redis.lent_arena, rw_reply, 1);
    *reply = rw_redis_convert(raw, &redis.lent_arena);
    return reply;
}

static void expect(const rw_reply *reply) {
    if (reply->kind == RW_REPLY_FAILED)
        sim_fail("simulator", "the real Redis says: %s", rw_reply_text(reply));
}

void sim_redis_set_full(bool full) {
    expect(sim_redis("CONFIG", "SET", "maxmemory", full ? "1" : "0", NULL));
}

void sim_redis_open(const char *socket_path) {
    /* The socket's file appears a moment before Redis listens on it. */
    redis.context = redisConnectUnix(socket_path);
    for (int tries = 0; redis.context->err && tries < CONNECT_TRIES; tries++) {
        usleep(CONNECT_PAUSE_US);
        redisReconnect(redis.context);
    }
    if (redis.context->err)
        sim_fail("simulator", "redis-server did not start: %s", redis.context->errstr);
    sim_redis_set_full(false);
    expect(sim_redis("CONFIG", "SET", "hash-max-listpack-entries", "1000000",
                     "hash-max-listpack-value", "100000000", NULL));
    expect(sim_redis("FLUSHALL", NULL));
}

static const char *time_text(void) {
    return rw_arena_format(&redis.arena, "%" PRId64, sim_utc_us() / RW_MS);
}

static void sweep(void *user) {
    expect(sim_redis("EVAL", expiry_sweep, "0", time_text(), NULL));
    sim_after(RW_SECOND, sweep, NULL);
}

static const char *load(const rw_script *script) {
    char *hash = rw_map_get(&redis.hashes, (uintptr_t)script);
    if (hash)
        return hash;
    const char *source = script->source;
    if (strstr(source, "'PEXPIRE'")) {
        int flags = *source == '#' ? (int)strcspn(source, "\n") + 1 : 0;
        source =
            rw_arena_format(&redis.arena, "%.*s%s%s", flags, source, expiry_shim, source + flags);
        if (!redis.sweeping)
            sim_after(RW_SECOND, sweep, NULL);
        redis.sweeping = true;
    }
    const rw_reply *reply = sim_redis("SCRIPT", "LOAD", source, NULL);
    expect(reply);
    hash = memcpy(sim_keep(reply->text.length + 1), reply->text.data, reply->text.length);
    rw_map_put(&redis.hashes, (uintptr_t)script, hash);
    return hash;
}

static void show(rw_buffer *text, const rw_reply *reply) {
    if (reply->kind == RW_REPLY_ARRAY) {
        rw_buffer_format(text, " [");
        for (size_t i = 0; i < reply->count; i++)
            show(text, &reply->items[i]);
        rw_buffer_format(text, " ]");
    } else if (reply->kind == RW_REPLY_INTEGER) {
        rw_buffer_format(text, " %" PRId64, reply->integer);
    } else if (reply->kind == RW_REPLY_NIL) {
        rw_buffer_format(text, " nil");
    } else if (reply->kind == RW_REPLY_FAILED ||
               (reply->text.length < 80 && rw_text_printable(reply->text))) {
        rw_buffer_format(text, " '%.*s'", (int)reply->text.length, rw_reply_text(reply));
    } else {
        rw_buffer_format(text, " <%zu bytes>", reply->text.length);
    }
}

static void trace(const sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                  size_t count, const rw_reply *reply) {
    rw_buffer text = {0};
    rw_buffer_format(&text, "%s runs %s", caller->name, script->name);
    for (size_t i = 0; i < count; i++)
        show(&text, &(rw_reply){RW_REPLY_TEXT, .text = arguments[i]});
    if (script != &rw_script_lease_renew || reply->kind == RW_REPLY_FAILED) {
        rw_buffer_format(&text, " ->");
        show(&text, reply);
    }
    sim_trace("%s", (const char *)text.data);
    rw_buffer_free(&text);
}

redisReply *sim_redis_run(sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                          size_t count) {
    rw_arena_reset(&redis.arena);
    const char *leading[] = {"EVALSHA", load(script), "0", time_text()};
    rw_bytes *words = RW_ARENA_NEW(&redis.arena, rw_bytes, RW_COUNT_OF(leading) + count);
    for (size_t i = 0; i < RW_COUNT_OF(leading); i++)
        words[i] = rw_bytes_of_text(leading[i]);
    for (size_t i = 0; i < count; i++)
        sim_hash(words[RW_COUNT_OF(leading) + i] = arguments[i]);
    redisReply *raw = command(words, RW_COUNT_OF(leading) + count, &redis.arena);
    rw_reply reply = rw_redis_convert(raw, &redis.arena);
    if (sim_tracing())
        trace(caller, script, arguments, count, &reply);
    if (reply.kind == RW_REPLY_FAILED && strstr(raw->str, "user_script") &&
        !strstr(raw->str, "OOM"))
        sim_fail("no-crash", "%s: %s", script->name, raw->str);
    if (sim_game.stored)
        sim_game.stored(caller, script, arguments, count, &reply);
    return raw;
}
