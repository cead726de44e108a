#include "fixture.h"

#include "base/random.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "wire/wire.h"

#include <ctype.h>

#define EXAMPLE(name) RW_SOURCE_DIR "/examples/" name

static rw_arena arena;

static rw_bytes bundle_example(const char *folder) {
    rw_problems problems = {0};
    rw_buffer bundle = {0};
    ck_assert(rw_pack_bundle(folder, &bundle, &problems));
    rw_bytes kept = {rw_arena_copy(&arena, bundle.data, bundle.length), bundle.length};
    rw_buffer_free(&bundle);
    return kept;
}

static const rw_pack *load_example(const char *folder) {
    const char *report = NULL;
    const rw_pack *pack = try_load(bundle_example(folder), &report);
    ck_assert_msg(pack, "%s", report);
    return pack;
}

TEST(the_meadow_has_terrain_wiring_and_pooled_homing_arrows) {
    const rw_pack *pack = load_example(EXAMPLE("meadow"));
    const rw_room_kind *kind = pack->kinds.items;
    ck_assert(kind->graph && kind->schema->terrain->chunk_m == 64);
    ck_assert_uint_eq(kind->schema->terrain->window_radius, 1);
    const rw_prefab *arrow = &pack->prefabs.items[RW_INDEX_OF(pack->prefabs, "arrow")];
    const rw_homing_def *homing = &rw_prefab_behaviour(arrow, RW_BEHAVIOUR_HOMING)->homing;
    ck_assert(arrow->pool && homing->speed.value == 5 && homing->stop_within == 0.05);
    ck_assert(rw_prefab_behaviour(arrow, RW_BEHAVIOUR_LIFETIME)->lifetime.after_ms.value == 1300);
    ck_assert_str_eq(pack->game->bots->durable->name, "count");
}

TEST(a_full_arena_has_200_entities_and_one_hp_change_a_tick) {
    const rw_room_kind *kind = load_example(EXAMPLE("arena"))->kinds.items;
    ck_assert_uint_eq(kind->seats + kind->objects.items->count, 200);
    const rw_cycle_def *cycle =
        &rw_prefab_behaviour(kind->objects.items->prefab, RW_BEHAVIOUR_CYCLE)->cycle;
    ck_assert_int_eq(cycle->every_ms / kind->tick_ms, 200);
    ck_assert(cycle->step == -1 && cycle->min == 1 && cycle->max == 100);
}

static bool in_word(char c) {
    return isalnum((uint8_t)c) || (c && strchr("_.$", c));
}

/* The word at a random place in the text, which may be empty. */
static const char *random_word(const char *text, uint64_t *seed, int *length) {
    const char *word = text + rw_random(seed) % strlen(text);
    while (word > text && in_word(word[-1]))
        word--;
    for (*length = 0; in_word(word[*length]);)
        ++*length;
    return word;
}

/* Swaps a word for another from the same file, or for a value of an unexpected shape. */
static const char *mutate(const char *text, uint64_t *seed) {
    static const char *const odd[] = {"", "[]", "{}", "[[1]]", "{a: 1}", "-1", "1e300", "$", "a.b"};
    int length = 0, other_length = 0;
    const char *word = random_word(text, seed, &length);
    const char *other = random_word(text, seed, &other_length);
    if (rw_random(seed) % 2) {
        other = odd[rw_random(seed) % (sizeof odd / sizeof *odd)];
        other_length = (int)strlen(other);
    }
    return rw_arena_format(&arena, "%.*s%.*s%s", (int)(word - text), text, other_length, other,
                           word + length);
}

static const char *text_of(const RwStore__PackFile *file) {
    return rw_arena_copy(&arena, file->content.data, file->content.len);
}

TEST(a_mistyped_example_either_loads_or_says_where_it_is_wrong) {
    const char *folders[] = {EXAMPLE("meadow"), EXAMPLE("arena"), EXAMPLE("fortress")};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        RwStore__Pack *stored =
            rw_wire_decode(&rw_store__pack__descriptor, bundle_example(folders[i]), &arena);
        const char *game = text_of(stored->files[0]);
        for (uint64_t round = 0; round < 1000; round++) {
            uint64_t seed = round;
            stored->files[0]->content = rw_wire_field(rw_bytes_of_text(mutate(game, &seed)));
            rw_problems problems = {0};
            rw_pack *pack = rw_pack_load(rw_wire_encode(&stored->base, &arena), "dir", &problems);
            ck_assert(!pack == (problems.count > 0));
            const char *report = report_of(&problems);
            ck_assert_msg(pack ? pack->game != NULL
                               : strncmp(report, "dir/", 4) == 0 && !strstr(report, ":0:"),
                          "seed %d: %s", (int)round, report);
            rw_pack_destroy(&pack);
        }
    }
}
