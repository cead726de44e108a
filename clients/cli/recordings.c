/* `roomwire recordings` and `roomwire replay`. See docs/replay.md. */
#include "commands.h"

#include "admin/api.h"
#include "base/assert.h"
#include "json.h"
#include "terrain/output.h"
#include "text.h"
#include "up/locate.h"

#include <errno.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *game, *file;
    int64_t id, limit;
} request;

static const char *const headings[] = {"ID",    "ROOM",  "KIND",  "STARTED (UTC)",
                                       "LASTS", "TICKS", "PARTS", "KIB"};

static void add_row(rw_table *table, const json_t *recording) {
    rw_arena *arena = table->arena;
    json_int_t started_utc_ms = rw_get_int(recording, "started_utc_ms");
    char started[32] = "";
    struct tm utc;
    if (gmtime_r(&(time_t){started_utc_ms / 1000}, &utc))
        strftime(started, sizeof started, "%Y-%m-%d %H:%M:%S", &utc);
    const char *const cells[RW_COUNT_OF(headings)] = {
        rw_show_json(json_object_get(recording, "id"), arena),
        rw_get_text(recording, "room"),
        rw_get_text(recording, "kind"),
        rw_arena_format(arena, "%s", started),
        rw_show_duration(rw_get_int(recording, "written_utc_ms") - started_utc_ms, arena),
        rw_arena_format(arena, "%lld-%lld", rw_get_int(recording, "first_tick"),
                        rw_get_int(recording, "last_tick")),
        rw_show_json(json_object_get(recording, "parts"), arena),
        rw_arena_format(arena, "%lld", (rw_get_int(recording, "bytes") + 1023) / 1024),
    };
    rw_table_add(table, cells);
}

static bool list(rw_api *api, const char *room, const request *asked) {
    const char *limit = rw_arena_format(&api->arena, "%" PRId64, asked->limit);
    json_t *answer = rw_api_request(api, "GET", "recordings",
                                    RW_QUERY("room", room, "game", asked->game, "limit", limit));
    if (!answer)
        return false;
    const json_t *recordings = json_object_get(answer, "recordings");
    size_t count = json_array_size(recordings);
    if (api->json) {
        rw_print_json(answer);
    } else if (count) {
        rw_table table = {&api->arena, RW_COUNT_OF(headings)};
        rw_table_add(&table, headings);
        for (size_t i = 0; i < count; i++)
            add_row(&table, json_array_get(recordings, i));
        rw_table_print(&table, stdout);
        if (count == (size_t)asked->limit)
            printf("These are the latest %zu. --limit shows more.\n", count);
    } else {
        puts("There are no recordings. A kind of room records if it has `record: true`.");
    }
    return true;
}

static bool fetch(rw_api *api, const char *room, const request *asked) {
    if (strcmp(asked->file, "-") == 0 && isatty(STDOUT_FILENO))
        return rw_api_misuse(api, "a recording is not text, so redirect it or name a file");
    const char *id = asked->id ? rw_arena_format(&api->arena, "%" PRId64, asked->id) : NULL;
    rw_buffer file = {0};
    rw_output output;
    bool done = rw_api_download(api, "recording", RW_QUERY("room", room, "id", id), &file) &&
                rw_output_open(&output, asked->file);
    if (done) {
        rw_output_write(&output, file.data, file.length);
        done = rw_output_close(&output);
    }
    rw_buffer_free(&file);
    return done;
}

static bool run(rw_api *api, const request *asked) {
    const char *room = api->operands.count ? api->operands.items[0] : NULL;
    if (room && !strchr(room, '/'))
        return rw_api_misuse(api, "name the room as GAME/NAME; `roomwire recordings` lists them");
    if (room && asked->game)
        return rw_api_misuse(api, "give a room or --game, and not both");
    if ((asked->file && !room) || (asked->id && !asked->file))
        return rw_api_misuse(api, "to fetch a recording: roomwire recordings GAME/NAME -o FILE");
    return asked->file ? fetch(api, room, asked) : list(api, room, asked);
}

int rw_cmd_recordings(int argc, char **argv) {
    rw_api api = {0};
    request asked = {.limit = 100};
    const rw_option options[] = {
        {"output", RW_OPTION_TEXT, &asked.file, "FILE",
         "Fetch the room's latest recording into this file; - is standard output", .letter = 'o'},
        {"id", RW_OPTION_INT, &asked.id, "N", "Fetch this one, if the room's name has had several",
         1, 0x1p53},
        {"game", RW_OPTION_TEXT, &asked.game, "NAME", "List only this game's"},
        {"limit", RW_OPTION_INT, &asked.limit, "N", "List this many, the latest first", 1, 10000},
    };
    const rw_command_line line = {
        "roomwire recordings [GAME/NAME [-o FILE] | --game NAME] [--json]",
        "Lists the recordings of rooms, or fetches one to replay.", options, RW_COUNT_OF(options)};
    return rw_api_close(&api, rw_api_parse(&api, line, 0, 1, argc, argv) && run(&api, &asked));
}

int rw_cmd_replay(int argc, char **argv) {
    rw_arena arena = {0};
    const char *program = rw_locate_sibling("roomwire-room", &arena);
    char **arguments = RW_ARENA_NEW(&arena, char *, (size_t)argc + 2);
    arguments[0] = (char *)program;
    memcpy(arguments + 1, argv, (size_t)argc * sizeof *argv);
    if (program)
        execv(program, arguments);
    int status = rw_complain("cannot run roomwire-room, which must be beside this program: %s",
                             strerror(errno));
    rw_arena_free(&arena);
    return status;
}
