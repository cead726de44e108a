/* roomwire check: loads a game pack as the services would, and reports what is wrong with it. */
#include "commands.h"

#include "base/options.h"
#include "pack/pack.h"
#include "text.h"

#include <stdio.h>

static bool check(const char *folder) {
    rw_problems problems = {0};
    rw_buffer bundle = {0};
    rw_pack *pack = NULL;
    if (rw_pack_bundle(folder, &bundle, &problems))
        pack = rw_pack_load(rw_buffer_bytes(&bundle), folder, &problems);
    rw_problems_print(&problems);
    bool ok = pack != NULL;
    if (ok)
        printf("%s: ok (game %s, pack %s)\n", folder, pack->name, pack->hash);
    rw_pack_destroy(&pack);
    rw_buffer_free(&bundle);
    rw_problems_free(&problems);
    return ok;
}

int rw_cmd_check(int argc, char **argv) {
    rw_text_list folders = {0};
    const rw_command_line line = {
        .usage = "roomwire check DIR...",
        .summary = "Validates game packs. Each error is printed as file:line:column: message.",
        .operands = &folders,
    };
    int status = RW_EXIT_OK;
    if (rw_options_parse(&line, argc, argv, &status)) {
        if (!folders.count)
            status = rw_misused(line.usage, "name a game's folder");
        RW_EACH (folder, folders)
            if (!check(*folder))
                status = RW_EXIT_BAD;
    }
    RW_FREE(folders);
    return status;
}
