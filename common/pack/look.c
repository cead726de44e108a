/* The top level of look.yaml. The server only checks the file, and hands it to pages as JSON. */
#include "pack/look.h"

#include "base/assert.h"

static json_t *read_format(const rw_look_scope *scope, const rw_yaml *node) {
    return json_integer(RW_PACK_FORMAT);
}

static void check_team(rw_loader *loader, const rw_yaml *name) {
    RW_VEC(const char *) teams = {0};
    RW_EACH (kind, loader->pack->kinds) {
        RW_EACH (team, kind->teams)
            RW_PUSH(teams, *team);
    }
    RW_LOAD_INDEX(loader, name, "team", teams);
    RW_FREE(teams);
}

static json_t *read_team(const rw_look_scope *scope, const rw_yaml *node) {
    if (scope->sound)
        check_team(scope->loader, node->key);
    return rw_look_rgb(scope, node);
}

static json_t *read_teams(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_named(scope, node, read_team);
}

static json_t *read_props(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_named(scope, node, rw_look_prop);
}

static json_t *read_prefabs(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_named(scope, node, rw_look_prefab);
}

static json_t *read_rooms(const rw_look_scope *scope, const rw_yaml *node) {
    return rw_look_named(scope, node, rw_look_room);
}

const char *rw_load_look(rw_loader *loader, const rw_yaml *root, bool game_sound) {
    static const rw_look_key keys[] = {
        {"format", read_format},   {"title", rw_look_text}, {"about", rw_look_text},
        {"teams", read_teams},     {"ground", rw_look_rgb}, {"props", read_props},
        {"prefabs", read_prefabs}, {"rooms", read_rooms},   {0},
    };
    if (!rw_yaml_expect(root, RW_YAML_MAP, loader->problems) || !rw_load_format(loader, root))
        return "{}";
    json_t *look = rw_look_map(&(rw_look_scope){loader, game_sound}, root, keys);
    char *text = json_dumps(look, JSON_COMPACT | JSON_REAL_PRECISION(15));
    RW_ASSERT(text);
    const char *kept = rw_arena_copy(loader->arena, text, strlen(text));
    free(text);
    json_decref(look);
    return kept;
}
