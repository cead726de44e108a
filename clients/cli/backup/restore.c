#include "backup/restore.h"

#include "backup/cursor.h"
#include "base/assert.h"
#include "store/scripts.h"

#include <inttypes.h>
#include <sodium.h>

enum {
    /* What a restore that was killed has written goes after this long. */
    STAGED_MS = 3600000,
    /* Keys that are sent together, so that they share a write to the disk. */
    BATCH_KEYS = 256,
    BATCH_BYTES = 1 << 20,
};

typedef struct {
    redisContext *redis;
    const rw_archive *archive;
    bool replace;
    rw_arena *arena;
    const char *prefix;
} restoring;

const char *rw_reply_problem(const redisContext *redis, const redisReply *reply, rw_arena *arena) {
    if (!reply)
        return rw_arena_format(arena, "the connection to Redis failed (%s)", redis->errstr);
    if (reply->type != REDIS_REPLY_ERROR)
        return NULL;
    if (!strncmp(reply->str, "OOM ", 4))
        return "Redis is full: raise its maxmemory";
    return rw_arena_format(arena, "Redis says: %s", reply->str);
}

static const char *explain(const restoring *r, const redisReply *reply) {
    const char *verdict = reply->element[0]->str;
    if (!strcmp(verdict, "newer"))
        return rw_arena_format(r->arena,
                               "it is in layout %" PRIu64 ", which needs a newer Roomwire: "
                               "this version reads up to %lld",
                               r->archive->layout, reply->element[1]->integer);
    if (!strcmp(verdict, "has_rooms"))
        return rw_arena_format(r->arena,
                               "the stack has rooms (%lld, such as %s); --replace discards them",
                               reply->element[1]->integer, reply->element[2]->str);
    if (!strcmp(verdict, "has_game"))
        return rw_arena_format(r->arena,
                               "the game %s was deployed to the stack and is not in the backup; "
                               "--replace discards it",
                               reply->element[1]->str);
    if (!strcmp(verdict, "incomplete"))
        return "part of it expired, or another restore came between; nothing has changed";
    return NULL;
}

static const char *run_step(const restoring *r, const char *step) {
    const char *const leading[] = {"EVAL",
                                   rw_script_backup_restore.source,
                                   "0",
                                   "",
                                   step,
                                   rw_arena_format(r->arena, "%" PRIu64, r->archive->layout),
                                   r->replace ? "replace" : "",
                                   r->prefix,
                                   rw_arena_format(r->arena, "%zu", r->archive->records.count)};
    RW_VEC(const char *) words = {0};
    for (size_t i = 0; i < RW_COUNT_OF(leading); i++)
        RW_PUSH(words, leading[i]);
    RW_EACH (record, r->archive->records)
        if (rw_bytes_start_with(record->key, "rw:versions:"))
            RW_PUSH(words, rw_arena_copy(r->arena, record->key.data, record->key.length));
    redisReply *reply = redisCommandArgv(r->redis, (int)words.count, words.items, NULL);
    const char *problem = rw_reply_problem(r->redis, reply, r->arena);
    if (!problem)
        problem = explain(r, reply);
    freeReplyObject(reply);
    RW_FREE(words);
    return problem;
}

/* Reads them all, and returns the first problem. */
static const char *await_replies(const restoring *r, size_t count) {
    const char *problem = NULL;
    for (; count; count--) {
        void *reply = NULL;
        redisGetReply(r->redis, &reply);
        problem = problem ? problem : rw_reply_problem(r->redis, reply, r->arena);
        freeReplyObject(reply);
    }
    return problem;
}

/* Writes every record under the prefix, or takes them all away again. */
static const char *stage(const restoring *r, bool undo) {
    size_t keys = 0, bytes = 0;
    RW_EACH (record, r->archive->records) {
        rw_bytes key = record->key, value = record->value;
        if (undo)
            redisAppendCommand(r->redis, "UNLINK %s%b", r->prefix, key.data, key.length);
        else
            redisAppendCommand(r->redis, "RESTORE %s%b %d %b", r->prefix, key.data, key.length,
                               STAGED_MS, value.data, value.length);
        bytes += value.length;
        if (++keys < BATCH_KEYS && bytes < BATCH_BYTES)
            continue;
        const char *problem = await_replies(r, keys);
        if (problem)
            return problem;
        keys = bytes = 0;
    }
    return await_replies(r, keys);
}

const char *rw_restore(redisContext *redis, const rw_archive *archive, bool replace,
                       rw_arena *arena) {
    uint64_t id;
    randombytes_buf(&id, sizeof id);
    const restoring r = {redis, archive, replace, arena,
                         rw_arena_format(arena, "rw:restoring:%016" PRIx64 ":", id)};
    const char *problem = run_step(&r, "check");
    if (problem)
        return problem;
    problem = stage(&r, false);
    if (!problem) {
        problem = run_step(&r, "commit");
        if (problem && redis->err)
            return rw_arena_format(arena,
                                   "%s at the last step, so all of it is restored or none: "
                                   "see `roomwire rooms`",
                                   problem);
    }
    if (problem && !redis->err)
        stage(&r, true);
    return problem;
}
