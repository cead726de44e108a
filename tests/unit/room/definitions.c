/* editor/roomwire.lua against the names that the loader and the room really have. */
#include "script/binding.h"
#include "support/test.h"

#include <stdio.h>

typedef RW_VEC(const char *) names;

static rw_arena arena;

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Frees the list. */
static const char *sorted(names *list) {
    ck_assert(list->count);
    RW_SORT(*list, by_name);
    const char *text = "";
    RW_EACH (name, *list)
        text = rw_arena_format(&arena, "%s%s ", text, *name);
    RW_FREE(*list);
    return text;
}

/* The names that follow `prefix` at the start of a line: in the whole file, or in one class. */
static const char *defined(const char *class, const char *prefix) {
    FILE *file = fopen(RW_SOURCE_DIR "/editor/roomwire.lua", "re");
    ck_assert(file);
    names found = {0};
    char line[256], current[64] = "", name[64];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "---@class %63s", current) != 1 &&
            (!class || strcmp(class, current) == 0) && strncmp(line, prefix, strlen(prefix)) == 0 &&
            sscanf(line + strlen(prefix), "%63[a-zA-Z0-9_]", name) == 1)
            RW_PUSH(found, rw_arena_format(&arena, "%s", name));
    fclose(file);
    return sorted(&found);
}

/* Of up to `count` names, which a NULL may end sooner. */
static const char *listed(const char *const *items, size_t count) {
    names list = {0};
    for (size_t i = 0; i < count && items[i]; i++)
        RW_PUSH(list, items[i]);
    return sorted(&list);
}

static const char *registered(const luaL_Reg *functions) {
    names list = {0};
    for (; functions->name; functions++)
        RW_PUSH(list, functions->name);
    return sorted(&list);
}

#define NAME_OF(name) #name,

TEST(the_editor_knows_exactly_the_functions_of_room) {
    static const char *const functions[] = {RW_ROOM_FUNCTIONS(NAME_OF)};
    ck_assert_str_eq(defined(NULL, "function room."), listed(functions, RW_COUNT_OF(functions)));
}

TEST(the_editor_knows_exactly_the_hooks) {
    ck_assert_str_eq(defined("RoomScript", "---@field "), listed(rw_hook_names, RW_HOOK_ACTIVATE));
    ck_assert_str_eq(defined("PrefabScript", "---@field "),
                     listed(rw_hook_names + RW_HOOK_TICK, RW_HOOK_COUNT - RW_HOOK_TICK));
}

TEST(the_editor_knows_exactly_the_members_of_entities_players_and_vectors) {
    ck_assert_str_eq(defined("Entity", "---@field "), listed(rw_bind_entity_fields, SIZE_MAX));
    ck_assert_str_eq(defined(NULL, "function Entity:"), registered(rw_bind_methods));
    ck_assert_str_eq(defined("Player", "---@field "), listed(rw_bind_player_fields, SIZE_MAX));
    ck_assert_str_eq(defined(NULL, "function Vector:"), registered(rw_lua_vector_methods));
}
