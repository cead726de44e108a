/* roomwire graph: wiring with no stack running. See docs/nodes.md. */
#include "commands.h"

#include "base/assert.h"
#include "base/options.h"
#include "graph/catalogue.h"
#include "graph/tools.h"
#include "text.h"

#include <errno.h>

static const char usage[] = "Usage: roomwire graph COMMAND [FLAGS]\n\n"
                            "  run    Feed a graph from standard input, and print what it emits\n"
                            "  nodes  List the kinds of node\n\n"
                            "`roomwire graph COMMAND --help` lists a command's flags.\n";

static int run_file(const char *path, int64_t ticks, int64_t seed) {
    rw_arena arena = {0};
    rw_playable file;
    bool ok = rw_playable_load(path, &file, &arena) && rw_graph_play(&file, ticks, (uint64_t)seed);
    rw_arena_free(&arena);
    return ok ? RW_EXIT_OK : RW_EXIT_BAD;
}

static int run(int argc, char **argv) {
    int64_t ticks = 1000, seed = 0;
    rw_text_list files = {0};
    const rw_option options[] = {
        {"ticks", RW_OPTION_INT, &ticks, "N", "The most ticks to run after the last line", 0,
         RW_PLAY_TICK_MAX},
        {"seed", RW_OPTION_INT, &seed, "N", "Seeds the random nodes", 0, 0x1p53},
    };
    const rw_command_line line = {
        "roomwire graph run FILE [--ticks N] [--seed N]",
        "Reads lines such as {\"tick\": 1, \"input\": \"power\", \"value\": 0.6}, and prints "
        "lines\n"
        "such as {\"tick\": 1, \"output\": \"radio\", \"value\": false}. A tick is 50 ms.",
        options, RW_COUNT_OF(options), .operands = &files};
    int status = RW_EXIT_USAGE;
    if (rw_options_parse(&line, argc, argv, &status)) {
        status = files.count == 1 ? run_file(files.items[0], ticks, seed)
                                  : rw_misused(line.usage, "name one graph file");
    }
    RW_FREE(files);
    return status;
}

static int nodes(int argc, char **argv) {
    bool json = false, markdown = false;
    const rw_option options[] = {
        {"json", RW_OPTION_FLAG, &json, NULL, "Print the whole catalogue as JSON"},
        {"markdown", RW_OPTION_FLAG, &markdown, NULL, "Print the reference page"},
    };
    const rw_command_line line = {"roomwire graph nodes [--json | --markdown]",
                                  "Lists the kinds of node.", options, RW_COUNT_OF(options)};
    int status = RW_EXIT_OK;
    if (!rw_options_parse(&line, argc, argv, &status))
        return status;
    if (json && markdown)
        return rw_misused(line.usage, "give --json or --markdown, and not both");
    json_t *catalogue = rw_catalogue();
    if (json)
        rw_print_json(catalogue);
    else if (markdown)
        rw_print_node_page(catalogue);
    else
        rw_print_node_list(catalogue);
    json_decref(catalogue);
    return RW_EXIT_OK;
}

int rw_cmd_graph(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (!strcmp(name, "--help") || !strcmp(name, "-h")) {
        fputs(usage, stdout);
        return RW_EXIT_OK;
    }
    if (strcmp(name, "run") != 0 && strcmp(name, "nodes") != 0) {
        rw_complain("the command is run or nodes, not '%s'", name);
        fputs(usage, stderr);
        return RW_EXIT_USAGE;
    }
    int status = strcmp(name, "run") ? nodes(argc - 1, argv + 1) : run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        return rw_complain("cannot write the output: %s", strerror(errno));
    return status;
}
