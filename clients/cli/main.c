#include "commands.h"

#include "base/assert.h"
#include "base/options.h"
#include "text.h"

#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"new", rw_cmd_new, "Write a small working game into a folder"},
    {"up", rw_cmd_up, "Run every service and a private Redis"},
    {"check", rw_cmd_check, "Validate a game pack"},
    {"deploy", rw_cmd_deploy, "Publish a version of a game, or roll back"},
    {"pull", rw_cmd_pull, "Write graphs from the wiring editor into a game's folder"},
    {"bots", rw_cmd_bots, "Play a game with scripted clients"},
    {"terrain", rw_cmd_terrain, "Export terrain, or draw a map of it"},
    {"graph", rw_cmd_graph, "Run a wiring graph, or list the kinds of node"},
    {"top", rw_cmd_top, "Show alerts and figures, from the services' logs"},
    {"rooms", rw_cmd_rooms, "List the rooms"},
    {"room", rw_cmd_room, "Show one room, or give it an order"},
    {"jobs", rw_cmd_jobs, "List the jobs that are pending"},
    {"pools", rw_cmd_pools, "Show how the spawn pools are used"},
    {"recordings", rw_cmd_recordings, "List the recordings of rooms, or fetch one"},
    {"replay", rw_cmd_replay, "Run a recording again, with no stack"},
    {"backup", rw_cmd_backup, "Save every room, job, pool and pack to a file"},
    {"restore", rw_cmd_restore, "Put a backup into a running stack"},
    {"clock", rw_cmd_clock, "Show the clock, or advance the test clock"},
    {"admin-token", rw_cmd_admin_token, "Print the admin API's token"},
    {"webhook-secret", rw_cmd_webhook_secret, "Print the secret that signs webhooks"},
};

static void print_usage(FILE *to) {
    fprintf(to, "Usage: roomwire COMMAND [FLAGS]\n\n");
    for (size_t i = 0; i < RW_COUNT_OF(commands); i++)
        fprintf(to, "  %-15s %s\n", commands[i].name, commands[i].summary);
    fprintf(to, "\n`roomwire COMMAND --help` lists a command's flags, and `roomwire --version` "
                "prints the version.\n");
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return RW_EXIT_USAGE;
    }
    const char *name = argv[1];
    for (size_t i = 0; i < RW_COUNT_OF(commands); i++)
        if (!strcmp(name, commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        print_usage(stdout);
        return RW_EXIT_OK;
    }
    if (!strcmp(name, "--version")) {
        printf("roomwire %s\n", RW_VERSION);
        return RW_EXIT_OK;
    }
    rw_complain("there is no command '%s'", name);
    print_usage(stderr);
    return RW_EXIT_USAGE;
}
