#include "pack/revisions.h"

#include "base/text.h"
#include "yaml/yaml.h"

#include <inttypes.h>

#define FOLDER "graphs/"
#define ENDING ".yaml"

const char *rw_graph_name_of(const char *path, rw_arena *arena) {
    const char *ending = strrchr(path, '.');
    if (!rw_text_starts(path, FOLDER) || !ending || strcmp(ending, ENDING) != 0)
        return NULL;
    return rw_arena_copy(arena, path + strlen(FOLDER), (size_t)(ending - path) - strlen(FOLDER));
}

const char *rw_graph_path_of(const char *name, rw_arena *arena) {
    return rw_arena_format(arena, FOLDER "%s" ENDING, name);
}

const char *rw_revision_of(rw_bytes content, rw_arena *arena) {
    rw_bytes text = rw_yaml_as_utf8(content, arena);
    uint8_t *plain = rw_arena_alloc(arena, text.length + 1, 1);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++)
        if (text.data[at] != '\r' || at + 1 == text.length || text.data[at + 1] != '\n')
            plain[length++] = text.data[at];
    return rw_arena_format(arena, "%016" PRIx64, rw_bytes_hash((rw_bytes){plain, length}));
}
