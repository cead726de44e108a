/* `roomwire replay`, which the command hands to this program so that the room's own code runs. */
#include "replay/replay.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/options.h"
#include "store/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    READ_BYTES = 1 << 16
};

/* What a recording names may come from players, so it must not reach a terminal as it is. */
static void print_plain(FILE *to, const char *text) {
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if (*at < 0x20 || *at == 0x7f || (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0))
            fprintf(to, "\\u%04x", *at == 0xc2 ? *++at : *at);
        else
            fputc(*at, to);
}

static int complain(const char *path, const char *problem) {
    fprintf(stderr, "roomwire replay: %s: ", path);
    print_plain(stderr, problem);
    fputc('\n', stderr);
    return RW_EXIT_BAD;
}

static void print_json(FILE *to, const json_t *value) {
    json_dumpf(value, to, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void print_log(uint64_t tick, rw_bytes line) {
    fprintf(stderr, "{\"tick\":%" PRIu64 ",\"record\":%.*s}\n", tick, (int)line.length - 1,
            (const char *)line.data);
}

static void drop_log(uint64_t tick, rw_bytes line) {
}

/* Returns 0 or an errno. It stops just past the most that a recording may be. */
static int read_file(const char *path, rw_buffer *file) {
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!stream)
        return errno;
    for (size_t got = READ_BYTES; got == READ_BYTES && file->length <= RW_RECORDING_BYTES_MAX;) {
        got = fread(rw_buffer_extend(file, READ_BYTES), 1, READ_BYTES, stream);
        file->length -= READ_BYTES - got;
    }
    int error = ferror(stream) ? errno : 0;
    if (stream != stdin)
        fclose(stream);
    return error;
}

static bool read_game(const char *folder, rw_buffer *bundle) {
    rw_problems problems = {0};
    rw_pack *pack = NULL;
    if (rw_pack_bundle(folder, bundle, &problems))
        pack = rw_pack_load(rw_buffer_bytes(bundle), folder, &problems);
    rw_problems_print(&problems);
    bool loaded = pack != NULL;
    rw_pack_destroy(&pack);
    rw_problems_free(&problems);
    return loaded;
}

static json_int_t number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_difference(FILE *to, const json_t *difference) {
    const json_t *changes = json_object_get(difference, "changes");
    fprintf(to, "Tick %lld of epoch %lld is the first that differs%s\n",
            number_of(difference, "tick"), number_of(difference, "epoch"),
            json_array_size(changes)
                ? ":"
                : ", under the recording's own pack. Did another version of Roomwire record it?");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        fputs("  ", to);
        print_plain(to, text_of(change, "what"));
        if (json_object_get(change, "recorded")) {
            fputs(": was ", to);
            print_json(to, json_object_get(change, "recorded"));
            fputs(", is now ", to);
            print_json(to, json_object_get(change, "replayed"));
        }
        fputc('\n', to);
    }
    json_int_t more = number_of(difference, "count") - (json_int_t)json_array_size(changes);
    if (more)
        fprintf(to, "  and %lld more\n", more);
}

static void print_report(const json_t *report, bool show) {
    const json_t *parts = json_object_get(report, "parts");
    const json_t *entities = json_object_get(report, "entities");
    const json_t *difference = json_object_get(report, "difference");
    for (size_t i = 0; !show && i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        print_plain(stdout, text_of(report, "room"));
        printf(", epoch %lld: %s at tick %lld, recorded to tick %lld\n", number_of(part, "epoch"),
               text_of(part, "began"), number_of(part, "first_tick"), number_of(part, "last_tick"));
    }
    for (size_t i = 0; i < json_array_size(entities); i++) {
        print_json(stdout, json_array_get(entities, i));
        putchar('\n');
    }
    if (json_is_object(difference))
        print_difference(show ? stderr : stdout, difference);
    else if (!show)
        printf("All %lld ticks are as recorded.\n", number_of(report, "ticks"));
}

static int judge(const char *path, const json_t *report, const rw_replay_def *def,
                 rw_arena *arena) {
    const json_t *entities = json_object_get(report, "entities");
    const json_t *difference = json_object_get(report, "difference");
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("standard output", strerror(errno));
    if (json_is_object(difference) &&
        !(entities && strcmp(text_of(difference, "cause"), "game") == 0))
        return RW_EXIT_BAD;
    if (def->entity && !json_array_size(entities))
        return complain(path, rw_arena_format(arena,
                                              "at tick %lld no entity has the id, name or prefab "
                                              "\"%s\"",
                                              number_of(report, "tick"), def->entity));
    return RW_EXIT_OK;
}

static int replay(const char *path, const rw_replay_def *def, bool json) {
    rw_buffer file = {0};
    rw_arena arena = {0};
    int error = read_file(path, &file);
    const char *problem = error ? strerror(error) : NULL;
    json_t *report = error ? NULL : rw_replay(rw_buffer_bytes(&file), def, &arena, &problem);
    if (report && json) {
        print_json(stdout, report);
        putchar('\n');
    } else if (report) {
        print_report(report, def->show);
    }
    int status = report ? judge(path, report, def, &arena) : complain(path, problem);
    json_decref(report);
    rw_arena_free(&arena);
    rw_buffer_free(&file);
    return status;
}

int rw_replay_main(int argc, char **argv) {
    rw_replay_def def = {.tick = RW_REPLAY_LAST_TICK};
    const char *game = NULL;
    int64_t epoch = 0;
    bool json = false, log = false;
    rw_text_list files = {0};
    const rw_option flags[] = {
        {"game", RW_OPTION_TEXT, &game, "DIR", "Run this pack in place of the recorded one"},
        {"tick", RW_OPTION_INT, &def.tick, "N", "Print the entities as they were after this tick",
         0, 0x1p53},
        {"entity", RW_OPTION_TEXT, &def.entity, "WHICH",
         "Print those with this id, name or prefab, at --tick or else at the end"},
        {"epoch", RW_OPTION_INT, &epoch, "N", "Run only the part of this epoch", 1, 0x1p53},
        {"log", RW_OPTION_FLAG, &log, NULL, "Print the room's log records on standard error"},
        {"json", RW_OPTION_FLAG, &json, NULL, "Print JSON"},
    };
    const rw_command_line line = {
        .usage = "roomwire replay FILE [--game DIR] [--tick N] [--entity WHICH] [--json]",
        .summary = "Runs a recording with no stack, and names the first tick that differs from it.",
        .options = flags,
        .option_count = RW_COUNT_OF(flags),
        .operands = &files,
    };
    int status = RW_EXIT_BAD;
    rw_buffer bundle = {0};
    bool parsed = rw_options_parse(&line, argc, argv, &status);
    if (parsed && files.count != 1) {
        fprintf(stderr, "roomwire replay: name one recording\nusage: %s\n", line.usage);
        status = RW_EXIT_USAGE;
    } else if (parsed && game && !read_game(game, &bundle)) {
        status = RW_EXIT_BAD;
    } else if (parsed) {
        def.game = rw_buffer_bytes(&bundle);
        def.epoch = (uint64_t)epoch;
        def.show = def.entity || def.tick != RW_REPLAY_LAST_TICK;
        def.log = log ? print_log : drop_log;
        rw_log_open("room", 0, RW_DEBUG);
        status = replay(files.items[0], &def, json);
    }
    rw_buffer_free(&bundle);
    RW_FREE(files);
    return status;
}
