/* Each limit of a pack, at it and one past it. */
#include "fixture.h"

#include "roomwire/store/v1/pack.pb-c.h"
#include "support/test.h"
#include "wire/wire.h"

#include <inttypes.h>

/* In a pattern, "<ITEM>" stands for so many items with commas between them, in which "#" is the
 * item's number. Elsewhere, "#" is the number itself. */
typedef struct {
    const char *pattern;
    int64_t limit;
    const char *refusal;
} edge;

static rw_arena arena;

static void append_numbered(rw_buffer *text, const char *from, const char *end, int64_t number) {
    for (; from < end; from++)
        if (*from == '#')
            rw_buffer_format(text, "%" PRId64, number);
        else
            rw_buffer_append(text, from, 1);
}

static const char *expand(const char *pattern, int64_t count) {
    rw_buffer text = {0};
    const char *end = pattern + strlen(pattern), *open = strchr(pattern, '<');
    const char *close = open ? strrchr(open, '>') : NULL;
    append_numbered(&text, pattern, open ? open : end, count);
    for (int64_t i = 0; open && i < count; i++) {
        rw_buffer_format(&text, "%s", i ? ", " : "");
        append_numbered(&text, open + 1, close, i);
    }
    append_numbered(&text, open ? close + 1 : end, end, count);
    const char *kept = rw_arena_copy(&arena, text.data, text.length);
    rw_buffer_free(&text);
    return kept;
}

/* The game, and `copies` files whose paths are numbered from 0. */
static rw_bytes bundle_with(const char *game, const char *path, const char *content,
                            size_t copies) {
    RwStore__Pack pack = RW_STORE__PACK__INIT;
    pack.format = 1;
    pack.n_files = 1 + copies;
    pack.files = rw_wire_array(&rw_store__pack_file__descriptor, pack.n_files, &arena);
    for (size_t i = 0; i < pack.n_files; i++) {
        pack.files[i]->path = i ? expand(path, (int64_t)i - 1) : "game.yaml";
        pack.files[i]->content = rw_wire_field(rw_bytes_of_text(i ? content : game));
    }
    return rw_wire_encode(&pack.base, &arena);
}

/* With no refusal, it must load. */
static void expect_verdict(rw_bytes bundle, const char *refusal, const char *what) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load(bundle, "dir", &problems);
    const char *report = report_of(&problems);
    ck_assert_msg(refusal ? !pack && strstr(report, refusal) : pack != NULL, "%.200s: %.300s", what,
                  pack ? "it loads" : report);
    rw_pack_destroy(&pack);
}

/* The patterns are of game.yaml, or else of the file at `path` beside that game. */
static void expect_edges_in(const char *game, const char *path, const edge *edges, size_t count) {
    for (const edge *e = edges; e < edges + count; e++) {
        for (int past = 0; past < 2; past++) {
            const char *text = expand(e->pattern, e->limit + past);
            expect_verdict(bundle_with(game ? game : text, path, text, game != NULL),
                           past ? e->refusal : NULL, e->pattern);
        }
    }
}

#define EXPECT_EDGES_IN(game, path, ...)                                                           \
    expect_edges_in(game, path, (const edge[]){__VA_ARGS__},                                       \
                    sizeof((const edge[]){__VA_ARGS__}) / sizeof(edge))
#define EXPECT_EDGES(...) EXPECT_EDGES_IN(NULL, NULL, __VA_ARGS__)
#define ENTRIES(pattern, limit)                                                                    \
    { pattern, limit, "entries, and the limit is " #limit }
#define RANGE(pattern, limit)                                                                      \
    { pattern, limit, "must be from" }
#define SCHEDULE(keys) GAME("", "jobs: {j: }, start: [schedule: {job: j, " keys "}]")

TEST(a_game_declares_only_so_many_of_each_thing) {
    EXPECT_EDGES(ENTRIES(HEAD "rooms: {r: }\nprefabs: {<p#: {}>}", 4096),
                 ENTRIES(HEAD "rooms: {<r#: {}>}", 64),
                 ENTRIES(GAME("", "") "events: [<e#>]", 1024),
                 ENTRIES(GAME("", "") "webhooks: {<w#: 'http://backend.test'>}", 64));
}

TEST(a_prefab_declares_only_so_many_of_each_thing) {
    EXPECT_EDGES(
        ENTRIES(GAME("properties: {<v#: int>}", ""), 256),
        {GAME("properties: {<v#: int>}, behaviours: {path: {points: [[0, 0, 0]], speed: 1}}", ""),
         255, "256"},
        ENTRIES(GAME("tags: [<t#>]", ""), 1024), ENTRIES(GAME("inputs: {<i#: int>}", ""), 1024),
        ENTRIES(GAME("outputs: {<o#: int>}", ""), 1024),
        ENTRIES(GAME("behaviours: {path: {speed: 1, points: [<[#, 0, 0]>]}}", ""), 4096));
}

TEST(a_room_kind_declares_only_so_many_of_each_thing) {
    EXPECT_EDGES(ENTRIES(GAME("", "commands: {<c#: {}>}"), 1024),
                 ENTRIES(GAME("", "jobs: {<j#: {}>}"), 1024),
                 ENTRIES(GAME("", "seats: 2000, teams: [<t#>]"), 1024),
                 ENTRIES(GAME("", "start: [<lock: true>]"), 1024),
                 ENTRIES(GAME("", "commands: {c: {args: {<a#: int>}}}"), 32),
                 ENTRIES(GAME("", "jobs: {j: {args: {<a#: int>}}}"), 32),
                 RANGE(GAME("", "seats: #"), 10000), RANGE(GAME("", "spectators: #"), 10000));
}

TEST(the_numbers_of_a_pack_have_ranges) {
    EXPECT_EDGES(
        RANGE(GAME("properties: {v: {type: int, max: #}}", ""), INT64_C(1) << 53),
        RANGE(GAME("properties: {v: {type: int, min: -#}}", ""), INT64_C(1) << 53),
        {GAME("", "player: {prefab: p, at: [0, 0, -#]}"), INT64_C(1) << 31, "the world's edge"},
        RANGE(GAME("", "tick: #ms"), 10000), RANGE(GAME("", "flush: #ms"), 10000),
        RANGE(GAME("", "checkpoint: #s"), 3600), RANGE(GAME("", "seat_grace: #d"), 3660),
        RANGE(SCHEDULE("after: #d"), 3660), RANGE(SCHEDULE("every: #d"), 3660),
        {SCHEDULE("count: #"), 262144, "above the max of 262144"},
        RANGE(GAME("pool: {prewarm: #}", ""), 262144),
        RANGE(GAME("pool: {room_quota: #}", ""), 262144),
        RANGE(GAME("pool: {game_quota: #}", ""), INT32_MAX),
        RANGE(GAME("client_spawn: {limit: #}", ""), 262144),
        RANGE(GAME("", "") "webhooks: {w: {url: 'http://backend.test', give_up: #d}}", 30));
    load(GAME("", "tick: 5ms"));
    expect_refusal(GAME("", "tick: 4ms"), "from 5ms");
}

TEST(the_budgets_of_scripts_have_ceilings) {
    EXPECT_EDGES(RANGE(GAME("", "") "lua: {hook_instructions: #}", 200000000),
                 RANGE(GAME("", "") "lua: {flush_instructions: #}", 200000000),
                 RANGE(GAME("", "") "lua: {memory_mib: #}", 1024));
}

TEST(the_settings_of_terrain_have_ceilings) {
    EXPECT_EDGES(RANGE(GAME("", "") "terrain: {grid: #}", 1025),
                 RANGE(GAME("", "") "terrain: {octaves: #}", 16),
                 RANGE(GAME("", "") "terrain: {window_radius: #}", 8),
                 RANGE(GAME("", "") "terrain: {chunks_per_flush: #}", 64));
}

TEST(a_webhooks_url_holds_2048_bytes) {
    const char *game = GAME("", "") "webhooks: {w: 'http://b.test/";
    int rest = 2048 - (int)strlen("http://b.test/");
    load(rw_arena_format(&arena, "%s%0*d'}", game, rest, 0));
    expect_refusal(rw_arena_format(&arena, "%s%0*d'}", game, rest + 1, 0), "at most 2048 bytes");
}

TEST(what_a_room_starts_with_must_fit_it) {
    EXPECT_EDGES({GAME("", "seats: 4, player: p, objects: [{prefab: p, count: #}]"), 262140,
                  "262145 entities in a room"});
    /* With the 32 bytes of the value itself, each takes 16 KiB. */
    const char *text = rw_arena_format(&arena, "%016352d", 0), *refusal = "the limit is 128 MiB";
    EXPECT_EDGES(
        {rw_arena_format(
             &arena,
             GAME("properties: {v: {type: text, initial: %s}}", "objects: [{prefab: p, count: #}]"),
             text),
         8192, refusal},
        {rw_arena_format(
             &arena, GAME("properties: {v: text}", "seats: #, player: {prefab: p, set: {v: %s}}"),
             text),
         8192, refusal});
}

/* Aliases keep the file small. */
static const char *game_of_texts(size_t last_bytes) {
    return expand(rw_arena_format(&arena,
                                  GAME("properties: {first: &long {type: text, initial: %016384d},"
                                       "  <v#: *long>, last: {type: text, initial: %0*d}}",
                                       ""),
                                  0, (int)last_bytes, 0),
                  254);
}

static size_t schema_bytes(size_t last_bytes) {
    return protobuf_c_message_get_packed_size(
        &load(game_of_texts(last_bytes))->kinds.items[0].schema->base);
}

TEST(a_schema_holds_4_mebibytes) {
    size_t filling = 1000 + (4 << 20) - schema_bytes(1000);
    ck_assert_uint_eq(schema_bytes(filling), 4 << 20);
    expect_refusal(game_of_texts(filling + 1), "more than 4 MiB");
}

TEST(the_lists_of_a_look_hold_256_items) {
    EXPECT_EDGES_IN(GAME("", "commands: {c: }"), "look.yaml",
                    ENTRIES("format: 1\nprefabs: {p: {parts: [<{shape: box}>]}}", 256),
                    ENTRIES("format: 1\nrooms: {r: {hud: [<line>]}}", 256),
                    ENTRIES("format: 1\nrooms: {r: {actions: [<{command: c}>]}}", 256));
}

TEST(a_graph_holds_only_so_many_nodes_and_so_long_a_wait) {
    EXPECT_EDGES_IN(GAME("", "graph: g"), "graphs/g.yaml",
                    {"format: 1\nnodes: {<n#: {kind: hub}>}", 4096, "at most 4096 nodes"},
                    {"format: 1\nnodes: {n: {kind: delay, ms: #}}", 366 * INT64_C(86400000), "ms"});
}

TEST(a_graph_holds_16384_wires) {
    rw_buffer graph = {0};
    rw_buffer_format(&graph, "%s", expand("format: 1\nnodes: {<n#: {kind: hub}>}\nwires:\n", 257));
    for (int i = 0; i < 16384; i++)
        rw_buffer_format(&graph, "- n%d.out -> n%d.in\n", i / 128, 128 + i % 128);
    expect_verdict(bundle_of(GAME("", "graph: g"), (char *)graph.data), NULL, "at the limit");
    rw_buffer_format(&graph, "- n0.out -> n256.in\n");
    expect_verdict(bundle_of(GAME("", "graph: g"), (char *)graph.data), "at most 16384 wires",
                   "past it");
    rw_buffer_free(&graph);
}

/* Every file is within its own limits, and all together would take gigabytes. */
TEST(files_that_fill_the_memory_together_are_refused) {
    const char *dense = expand("{<#>}", 80000);
    expect_verdict(bundle_with(GAME("", ""), "graphs/g#.yaml", dense, 110), "more than 256 MiB",
                   "dense files");
}

TEST(graphs_that_fill_the_memory_together_are_refused) {
    const char *graph = expand("format: 1\nnodes: {<n#: {kind: hub}>}", 4096);
    const char *game = HEAD "rooms: {r: }\nprefabs: {<p#: {graph: g}>}";
    expect_verdict(bundle_of(expand(game, 100), graph), NULL, "a hundred uses");
    expect_verdict(bundle_of(expand(game, 4096), graph), "more than 256 MiB", "4,096 uses");
}
