#include "admin/beacon.h"

#include <jansson.h>
#include <unistd.h>

static const char *path_in(const char *data_folder, rw_arena *arena) {
    return rw_arena_format(arena, "%s/up.json", data_folder);
}

bool rw_beacon_write(const char *data_folder, rw_beacon beacon, rw_arena *arena) {
    json_t *json = json_pack("{ss ss ss}", "url", beacon.url, "redis", beacon.redis,
                             "redis_password_file", beacon.redis_password_file);
    bool written = json_dump_file(json, path_in(data_folder, arena), 0) == 0;
    json_decref(json);
    return written;
}

rw_beacon rw_beacon_read(const char *data_folder, rw_arena *arena) {
    json_t *json = json_load_file(path_in(data_folder, arena), 0, NULL);
    const char *url = NULL;
    const char *redis = NULL;
    const char *file = NULL;
    rw_beacon beacon = {0};
    if (json_unpack(json, "{ss ss ss}", "url", &url, "redis", &redis, "redis_password_file",
                    &file) == 0)
        beacon = (rw_beacon){rw_arena_format(arena, "%s", url), rw_arena_format(arena, "%s", redis),
                             rw_arena_format(arena, "%s", file)};
    json_decref(json);
    return beacon;
}

void rw_beacon_remove(const char *data_folder, rw_arena *arena) {
    unlink(path_in(data_folder, arena));
}
