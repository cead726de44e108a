/* `roomwire backup` and `roomwire restore`. See docs/backup.md. */
#include "commands.h"

#include "admin/access.h"
#include "backup/restore.h"
#include "backup/snapshot.h"
#include "base/assert.h"
#include "store/scripts.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    SILENCE_SECONDS = 120,
    READ_BYTES = 1 << 20,
};

typedef struct {
    rw_api api;
    const char *path; /* NULL for standard input or output */
    redisContext *redis;
    rw_buffer bytes;
    rw_archive archive;
} transfer;

static bool fail(const char *what, const char *why) {
    rw_complain("%s: %s", what, why);
    return false;
}

static bool parse(transfer *t, rw_command_line line, int argc, char **argv) {
    if (!rw_api_parse(&t->api, line, 1, 1, argc, argv))
        return false;
    const char *operand = t->api.operands.items[0];
    t->path = strcmp(operand, "-") ? operand : NULL;
    signal(SIGPIPE, SIG_IGN);
    return true;
}

static bool reach_redis(transfer *t) {
    if (!t->api.redis)
        return fail("cannot find Redis",
                    "run this where `roomwire up` was started, or as `docker compose exec -T "
                    "gateway roomwire ...`, or give --data or --redis");
    t->redis = rw_access_redis(&t->api);
    if (t->redis)
        redisSetTimeout(t->redis, (struct timeval){.tv_sec = SILENCE_SECONDS});
    return t->redis != NULL;
}

static void report(const transfer *t, const char *verb, FILE *to) {
    size_t rooms = rw_archive_count(&t->archive, "rw:room:");
    size_t games = rw_archive_count(&t->archive, "rw:versions:");
    size_t packs = rw_archive_count(&t->archive, "rw:pack:");
    time_t taken = (time_t)(t->archive.taken_ms / 1000);
    struct tm utc = {0};
    char when[64] = "";
    gmtime_r(&taken, &utc);
    strftime(when, sizeof when, "%F %T UTC", &utc);
    if (t->api.json)
        fprintf(to, "{\"rooms\": %zu, \"games\": %zu, \"packs\": %zu, \"taken_utc_ms\": %llu}\n",
                rooms, games, packs, (unsigned long long)t->archive.taken_ms);
    else
        fprintf(to, "%s %zu room%s, %zu game%s and %zu pack%s, as of %s.\n", verb, rooms,
                rooms == 1 ? "" : "s", games, games == 1 ? "" : "s", packs, packs == 1 ? "" : "s",
                when);
}

static int finish(transfer *t, bool succeeded) {
    redisFree(t->redis);
    rw_buffer_free(&t->bytes);
    RW_FREE(t->archive.records);
    return rw_api_close(&t->api, succeeded);
}

static bool take_snapshot(transfer *t) {
    rw_arena *arena = &t->api.arena;
    redisReply *reply = redisCommand(t->redis, "EVAL %s 0 %s", rw_script_backup_begin.source, "");
    const char *problem = rw_reply_problem(t->redis, reply, arena);
    if (!problem) {
        t->archive.layout = (uint64_t)reply->element[0]->integer;
        t->archive.taken_ms = (uint64_t)reply->element[1]->integer;
        problem = rw_snapshot_fetch(t->redis, &t->bytes, arena);
    }
    freeReplyObject(reply);
    if (!problem)
        problem = rw_snapshot_split(rw_buffer_bytes(&t->bytes), &t->archive, arena);
    return !problem || fail("no backup was made", problem);
}

static void sync_folder_of(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* An earlier backup of that name stays until this one is whole. Only its owner may read it. */
static bool write_file(transfer *t) {
    rw_arena *arena = &t->api.arena;
    const char *what = rw_arena_format(arena, "cannot write %s", t->path);
    struct stat old;
    if (stat(t->path, &old) == 0 && !S_ISREG(old.st_mode))
        return fail(what, "it is not a plain file; `-` means standard output");
    char *partial = rw_arena_format(arena, "%s.XXXXXX", t->path);
    int fd = mkstemp(partial);
    if (fd < 0)
        return fail(what, strerror(errno));
    FILE *file = fdopen(fd, "w");
    RW_ASSERT(file != NULL);
    bool written =
        rw_archive_write(&t->archive, file) && fsync(fd) == 0 && rename(partial, t->path) == 0;
    if (written) {
        sync_folder_of(partial);
    } else {
        fail(what, strerror(errno));
        unlink(partial);
    }
    fclose(file);
    return written;
}

static bool back_up(transfer *t) {
    if (!t->path && isatty(STDOUT_FILENO))
        return rw_api_misuse(&t->api, "a terminal would damage the backup: redirect the output, "
                                      "and give `docker compose exec` its -T");
    if (!reach_redis(t) || !take_snapshot(t) || (t->path && !write_file(t)))
        return false;
    if (!t->path && !rw_archive_write(&t->archive, stdout))
        return fail("the backup is incomplete", strerror(errno));
    report(t, "Backed up", t->path ? stdout : stderr);
    return true;
}

int rw_cmd_backup(int argc, char **argv) {
    transfer t = {0};
    const rw_command_line line = {
        "roomwire backup FILE",
        "Saves one moment of every room, job, pool and pack. `-` is standard output."};
    return finish(&t, parse(&t, line, argc, argv) && back_up(&t));
}

static const char *read_file(transfer *t) {
    FILE *file = t->path ? fopen(t->path, "re") : stdin;
    if (!file)
        return strerror(errno);
    while (!feof(file) && !ferror(file)) {
        size_t got = fread(rw_buffer_extend(&t->bytes, READ_BYTES), 1, READ_BYTES, file);
        t->bytes.length -= READ_BYTES - got;
        if (!rw_archive_recognised(rw_buffer_bytes(&t->bytes)))
            break;
    }
    const char *problem = ferror(file) ? strerror(errno) : NULL;
    if (t->path)
        fclose(file);
    return problem ? problem
                   : rw_archive_read(rw_buffer_bytes(&t->bytes), &t->archive, &t->api.arena);
}

static bool restore(transfer *t, bool replace, bool only_check) {
    rw_arena *arena = &t->api.arena;
    if (!t->path && isatty(STDIN_FILENO))
        return rw_api_misuse(&t->api, "a backup cannot come from a terminal: redirect the input, "
                                      "and give `docker compose exec` its -T");
    const char *what =
        rw_arena_format(arena, "cannot restore %s", t->path ? t->path : "standard input");
    const char *problem = read_file(t);
    if (!problem && !only_check) {
        if (!reach_redis(t))
            return false;
        problem = rw_restore(t->redis, &t->archive, replace, arena);
    }
    if (problem)
        return fail(what, problem);
    report(t, only_check ? "The file is whole. It has" : "Restored", stdout);
    return true;
}

int rw_cmd_restore(int argc, char **argv) {
    transfer t = {0};
    bool replace = false, only_check = false;
    const rw_option options[] = {
        {"replace", RW_OPTION_FLAG, &replace, NULL, "Discard the rooms and games that are there"},
        {"check", RW_OPTION_FLAG, &only_check, NULL, "Only check the file, which needs no stack"},
    };
    const rw_command_line line = {"roomwire restore FILE [--replace | --check]",
                                  "Puts a backup into a running stack. `-` is standard input.",
                                  options, RW_COUNT_OF(options)};
    return finish(&t, parse(&t, line, argc, argv) && restore(&t, replace, only_check));
}
