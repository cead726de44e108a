#include "base/program.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

char *rw_program_folder(rw_arena *arena) {
    char *path = RW_ARENA_NEW(arena, char, PATH_MAX);
    char *slash = readlink("/proc/self/exe", path, PATH_MAX - 1) > 0 ? strrchr(path, '/') : NULL;
    if (slash)
        *slash = 0;
    return path;
}
