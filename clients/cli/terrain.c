/* roomwire terrain: makes terrain with no stack running, and writes it to files. */
#include "commands.h"

#include "terrain/tools.h"

#include <stdio.h>

static const char usage[] = "Usage: roomwire terrain COMMAND [FLAGS]\n\n"
                            "  export   Write a chunk or a region as r16, png, obj or glb\n"
                            "  preview  Draw a shaded map\n\n"
                            "`roomwire terrain COMMAND --help` lists a command's flags.\n";

int rw_cmd_terrain(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
        fputs(usage, stdout);
        return RW_EXIT_OK;
    }
    rw_terrain_request request = {0};
    if (!strcmp(name, "export")) {
        rw_terrain_export(&request, argc - 1, argv + 1);
    } else if (!strcmp(name, "preview")) {
        rw_terrain_preview(&request, argc - 1, argv + 1);
    } else {
        rw_terrain_refuse(&request, "the command is export or preview, not '%s'", name);
        fputs(usage, stderr);
    }
    rw_arena_free(&request.arena);
    return request.status;
}
