#include "admin/views.h"

#include "admin/api.h"
#include "base/assert.h"
#include "json.h"
#include "text.h"

/* A cell shows the member `key` of its row, by `show` if there is one. */
typedef struct {
    const char *heading, *key;
    const char *(*show)(const json_t *row, const char *key, rw_arena *arena);
} column;

static const char *duration(const json_t *row, const char *key, rw_arena *arena) {
    return json_is_integer(json_object_get(row, key))
               ? rw_show_duration(rw_get_int(row, key), arena)
               : "-";
}

static const char *age(const json_t *row, const char *key, rw_arena *arena) {
    return json_is_integer(json_object_get(row, key))
               ? rw_arena_format(arena, "%s ago", duration(row, key, arena))
               : "never";
}

static const char *occupancy(const json_t *room, const char *key, rw_arena *arena) {
    if (!json_is_integer(json_object_get(room, key)))
        return "-";
    const char *seats =
        rw_arena_format(arena, "%lld/%lld", rw_get_int(room, key), rw_get_int(room, "seats"));
    json_int_t spectators = rw_get_int(room, "spectators");
    return spectators ? rw_arena_format(arena, "%s +%lld watching", seats, spectators) : seats;
}

static void add_note(const char **notes, bool applies, const char *note, rw_arena *arena) {
    if (applies)
        *notes = rw_arena_format(arena, "%s%s%s", *notes, **notes ? ", " : "", note);
}

static const char *room_notes(const json_t *room, const char *key, rw_arena *arena) {
    const char *notes = rw_get_text(room, "quarantine_reason");
    const char *stuck = rw_get_text(room, "reload_error");
    add_note(&notes, *stuck, rw_arena_format(arena, "not reloaded: %s", stuck), arena);
    add_note(&notes, rw_get_true(room, "locked"), "locked", arena);
    add_note(&notes, rw_get_true(room, "invite_only"), "invite-only", arena);
    add_note(&notes, rw_get_true(room, "finished"), "finished", arena);
    add_note(&notes, json_is_integer(json_object_get(room, "wakes_in_ms")),
             rw_arena_format(arena, "wakes in %s", duration(room, "wakes_in_ms", arena)), arena);
    add_note(&notes, rw_get_int(room, "failures") > 1,
             rw_arena_format(arena, "%lld failed adoptions", rw_get_int(room, "failures")), arena);
    return notes;
}

static const char *presence(const json_t *player, const char *key, rw_arena *arena) {
    const char *notes = rw_get_true(player, "connected") ? "connected" : "away";
    add_note(&notes, rw_get_true(player, "spectator"), "spectator", arena);
    return notes;
}

static const char *position(const json_t *entity, const char *key, rw_arena *arena) {
    const json_t *at = json_object_get(entity, key);
    if (!rw_get_true(entity, "active"))
        return "waits for its pool";
    return rw_arena_format(arena, "%.1f, %.1f, %.1f", json_number_value(json_object_get(at, "x")),
                           json_number_value(json_object_get(at, "y")),
                           json_number_value(json_object_get(at, "z")));
}

static const char *time_left(const json_t *job, const char *key, rw_arena *arena) {
    json_int_t ms = rw_get_int(job, key);
    const char *left = ms >= 0 ? rw_show_duration(ms, arena)
                               : rw_arena_format(arena, "%s ago", rw_show_duration(-ms, arena));
    return rw_get_true(job, "paused") ? rw_arena_format(arena, "%s (paused)", left) : left;
}

static const char *handler(const json_t *job, const char *key, rw_arena *arena) {
    const char *kind = rw_get_text(job, "kind");
    if (strcmp(kind, "game") == 0)
        return rw_get_text(job, key);
    return rw_arena_format(arena, "(%s)", *rw_get_text(job, key) ? rw_get_text(job, key) : kind);
}

static const char *subject(const json_t *job, const char *key, rw_arena *arena) {
    const char *notes = "";
    const json_t *arguments = json_object_get(job, "args");
    json_int_t player = rw_get_int(job, "player");
    const char *entity = rw_get_text(job, "entity");
    add_note(&notes, player != 0, rw_arena_format(arena, "player %lld", player), arena);
    add_note(&notes, *entity != 0, rw_arena_format(arena, "entity %s", entity), arena);
    add_note(&notes, json_array_size(arguments) > 0, rw_show_json(arguments, arena), arena);
    return notes;
}

static const char *outbox_summary(const json_t *checkpoint, const char *key, rw_arena *arena) {
    json_int_t count = rw_get_int(checkpoint, key);
    return count ? rw_arena_format(arena, "%lld pending, the oldest for %s", count,
                                   duration(checkpoint, "outbox_age_ms", arena))
                 : "";
}

static const column room_columns[] = {
    {"ROOM", "id"},
    {"KIND", "kind"},
    {"STATE", "state"},
    {"PLAYERS", "players", occupancy},
    {"PROCESS", "owner"},
    {"SAVED", "checkpoint_age_ms", age},
    {"NOTES", NULL, room_notes},
    {0},
};
static const column record_lines[] = {
    {"Room", "id"},
    {"Kind", "kind"},
    {"State", "state"},
    {"Notes", NULL, room_notes},
    {"Players", "players", occupancy},
    {"Labels", "labels"},
    {"Invite", "invite"},
    {"Process", "owner"},
    {"Epoch", "epoch"},
    {"Pack", "pack"},
    {"Saved", "checkpoint_age_ms", age},
    {"Bytes", "checkpoint_bytes"},
    {0},
};
static const column checkpoint_lines[] = {
    {"Tick", "tick"},
    {"Room time", "time_ms", duration},
    {"Result", "result"},
    {"Outbox", "outbox", outbox_summary},
    {0},
};
static const column player_columns[] = {
    {"PLAYER", "number"},
    {"NAME", "name"},
    {"ACCOUNT", "account"},
    {"TEAM", "team"},
    {"ENTITY", "entity"},
    {"STATE", NULL, presence},
    {0},
};
static const column pool_columns[] = {
    {"POOL", "prefab"},       {"GRANTED", "granted"}, {"IN USE", "in_use"},
    {"FREE", "free"},         {"WAITING", "waiting"}, {"PEAK", "peak"},
    {"ACQUIRED", "acquired"}, {"REUSED", "reused"},   {0},
};
static const column outbox_columns[] = {
    {"OUTBOX", "type"},
    {"TO", "to"},
    {"COMMAND", "command"},
    {"AGE", "age_ms", duration},
    {"FAILURES", "failures"},
    {"RETRY IN", "retry_ms", duration},
    {"LAST FAILURE", "last_failure"},
    {0},
};
static const column entity_columns[] = {
    {"ENTITY", "id"},
    {"PREFAB", "prefab"},
    {"NAME", "name"},
    {"OWNER", "owner"},
    {"TEAM", "team"},
    {"POSITION", "position", position},
    {"PROPERTIES", "properties"},
    {0},
};
/* One room's table starts at the second. */
static const column job_columns[] = {
    {"ROOM", "room"},
    {"JOB", "job", handler},
    {"NAME", "name"},
    {"CLOCK", "clock"},
    {"EVERY", "every_ms", duration},
    {"DUE IN", "remaining_ms", time_left},
    {"WITH", NULL, subject},
    {0},
};

static const char *cell(const column *of, const json_t *row, rw_arena *arena) {
    return of->show ? of->show(row, of->key, arena)
                    : rw_show_json(json_object_get(row, of->key), arena);
}

static void print_rows(const column *columns, const json_t *rows, size_t count, rw_arena *arena) {
    rw_table table = {arena};
    while (columns[table.columns].heading)
        table.columns++;
    const char **cells = RW_ARENA_NEW(arena, const char *, table.columns);
    for (size_t row = 0; row <= count; row++) {
        for (size_t i = 0; i < table.columns; i++)
            cells[i] =
                row ? cell(&columns[i], json_array_get(rows, row - 1), arena) : columns[i].heading;
        rw_table_add(&table, cells);
    }
    rw_table_print(&table, stdout);
}

void rw_view_rooms(const json_t *rooms, rw_arena *arena) {
    if (json_array_size(rooms))
        print_rows(room_columns, rooms, json_array_size(rooms), arena);
    else
        puts("There are no rooms.");
}

void rw_view_jobs(const json_t *jobs, rw_arena *arena) {
    if (json_array_size(jobs))
        print_rows(job_columns, jobs, json_array_size(jobs), arena);
    else
        puts("No jobs are pending.");
}

static void add_lines(rw_table *table, const column *lines, const json_t *object) {
    for (; lines->heading; lines++) {
        const char *text = cell(lines, object, table->arena);
        if (*text && strcmp(text, "-") != 0)
            rw_table_add(table, (const char *[]){lines->heading, text});
    }
}

static void print_section(const column *columns, const json_t *rows, size_t rows_max,
                          json_int_t total, rw_arena *arena) {
    size_t count = RW_MIN(json_array_size(rows), rows_max);
    if (!count)
        return;
    putchar('\n');
    print_rows(columns, rows, count, arena);
    if (total > (json_int_t)count)
        printf("... and %lld more; --all shows them\n", total - (json_int_t)count);
}

void rw_view_room(const json_t *answer, size_t rows_max, rw_arena *arena) {
    const json_t *checkpoint = json_object_get(answer, "checkpoint");
    const char *damage = rw_get_text(answer, "checkpoint_error");
    rw_table table = {arena, 2};
    add_lines(&table, record_lines, json_object_get(answer, "room"));
    add_lines(&table, checkpoint_lines, checkpoint);
    if (*damage)
        rw_table_add(&table,
                     (const char *[]){"Checkpoint", rw_arena_format(arena, "damaged: %s", damage)});
    if (json_is_false(json_object_get(checkpoint, "pack_loaded")))
        rw_table_add(
            &table,
            (const char *[]){"Warning",
                             "its pack cannot be loaded, so only changed properties are shown"});
    rw_table_print(&table, stdout);
    print_section(player_columns, json_object_get(answer, "players"), SIZE_MAX, 0, arena);
    print_section(pool_columns, json_object_get(answer, "pools"), SIZE_MAX, 0, arena);
    print_section(outbox_columns, json_object_get(answer, "outbox"), rows_max,
                  rw_get_int(checkpoint, "outbox"), arena);
    print_section(job_columns + 1, json_object_get(answer, "jobs"), rows_max,
                  rw_get_int(checkpoint, "jobs"), arena);
    print_section(entity_columns, json_object_get(answer, "entities"), rows_max,
                  rw_get_int(checkpoint, "entities"), arena);
}

static int by_member(const void *a, const void *b, const char *key) {
    json_int_t left = rw_get_int(*(json_t *const *)a, key);
    json_int_t right = rw_get_int(*(json_t *const *)b, key);
    return (left > right) - (left < right);
}

static int by_identity(const void *a, const void *b) {
    int order =
        strcmp(rw_get_text(*(json_t *const *)a, "room"), rw_get_text(*(json_t *const *)b, "room"));
    return order ? order : by_member(a, b, "id");
}

static int by_time_left(const void *a, const void *b) {
    int order = by_member(a, b, "remaining_ms");
    return order ? order : by_identity(a, b);
}

void rw_sort_jobs(json_t *jobs) {
    rw_sort_unique(jobs, by_identity);
    rw_sort_unique(jobs, by_time_left);
}
