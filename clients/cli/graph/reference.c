/* The catalogue for people: a list for the terminal, and the page docs/nodes.md. */
#include "graph/tools.h"

#include "json.h"
#include "text.h"

static const char introduction[] =
    "# Nodes\n\n"
    "Every kind of node that a [graph](wiring.md) can hold. `roomwire graph nodes --markdown` "
    "writes this\npage from the table in `common/graph`.\n\n"
    "- A *trigger* fires when it goes from false to true. A *pulse* emits true, then false a tick "
    "later.\n"
    "- Before its first value an input reads false or zero, unless a default is shown. A key named "
    "as the\n  input gives another: `{kind: add, b: 1}`. Parameters are written the same way.\n"
    "- A port of type `any` passes on what reaches it. One of type `$type` has the node's `type`.\n"
    "- Numbers stop at their limits, and are never infinite or NaN. Arithmetic on a `vec3` works "
    "on each\n  axis apart.\n"
    "- If one signal both resets and triggers a node of the Memory group, only the reset "
    "counts.\n\n"
    "## Trying a graph\n\n"
    "`roomwire graph run FILE` needs no stack. It feeds the graph's `input` nodes from standard "
    "input, and\nprints what reaches its `output` nodes. With this as `radio.yaml`:\n\n"
    "```yaml\n"
    "format: 1\n"
    "nodes:\n"
    "  power: {kind: input, type: unit}\n"
    "  flip: {kind: invert}\n"
    "  radio: {kind: output, type: bool}\n"
    "wires:\n"
    "  - power.out -> flip.in\n"
    "  - flip.out -> radio.in\n"
    "```\n\n"
    "```console\n"
    "$ echo '{\"tick\": 1, \"input\": \"power\", \"value\": 0.6}' | roomwire graph run radio.yaml\n"
    "{\"tick\": 1, \"output\": \"radio\", \"value\": false}\n"
    "```\n\n"
    "| Subject | Rule |\n|---|---|\n"
    "| Time | A tick is 50 ms. The graph starts at tick 0, and lines come in order of tick. In a "
    "tick, waits run first, then the lines, then `sine` and `game_time` |\n"
    "| The end | After the last line it runs on while anything waits or follows time, for at most "
    "`--ticks` (1000) |\n"
    "| Values | Bools and numbers convert as on a wire. A `vec3` is `[x, y, z]`, a `color` is "
    "`\"#rrggbbaa\"`, and an `entity` is a whole number |\n"
    "| Subgraphs | `file: lock` is `lock.yaml`, beside FILE |\n"
    "| The game | There is none, so `object` and `self` nodes are refused. Nodes that act on the "
    "room print `tick`, `effect` and `node`, and any of `name`, `target` and `value` |\n"
    "| `random` | Gives the same numbers for the same `--seed` (0) |\n"
    "| Limits | A line has at most 64 KiB, and a tick is at most 2,000,000,000 |\n"
    "| Exit status | 1 for a bad graph, for a bad line, at which it stops, or if a node overflowed "
    "|\n\n"
    "`roomwire graph nodes --json` prints what follows as `types`, `conversions` and `kinds`.\n";

void rw_print_node_list(const json_t *catalogue) {
    const char *group = "";
    size_t index;
    const json_t *kind;
    json_array_foreach (json_object_get(catalogue, "kinds"), index, kind) {
        if (strcmp(group, rw_get_text(kind, "group")) != 0)
            printf("%s%s\n", *group ? "\n" : "", rw_get_text(kind, "group"));
        group = rw_get_text(kind, "group");
        printf("  %-14s %s\n", rw_get_text(kind, "kind"), rw_get_text(kind, "summary"));
    }
}

static void print_ports(const json_t *kind, const char *key, rw_arena *arena) {
    size_t index;
    const json_t *port;
    json_array_foreach (json_object_get(kind, key), index, port) {
        const char *type = rw_get_text(port, "type");
        if (json_object_get(port, "trigger") || json_object_get(port, "pulse"))
            type = json_object_get(port, "trigger") ? "trigger" : "pulse";
        printf(*type == '$' ? "%s`%s`: `%s`" : "%s`%s`: %s", index ? "<br>" : "",
               rw_get_text(port, "name"), type);
        if (json_object_get(port, "default"))
            printf(" (%s)", rw_show_json(json_object_get(port, "default"), arena));
    }
    fputs(" | ", stdout);
}

static void print_param(const json_t *param, rw_arena *arena) {
    size_t index;
    const json_t *choice, *fallback = json_object_get(param, "default");
    const char *type = rw_get_text(param, "type");
    printf("`%s`: ", rw_get_text(param, "name"));
    json_array_foreach (json_object_get(param, "choices"), index, choice)
        printf("%s`%s`", index ? ", " : "", json_string_value(choice));
    if (!json_object_get(param, "choices"))
        printf(*type == '$' ? "`%s`" : "%s", type);
    if (json_object_get(param, "min"))
        printf(", %s to %s", rw_show_json(json_object_get(param, "min"), arena),
               rw_show_json(json_object_get(param, "max"), arena));
    if (fallback || json_object_get(param, "required"))
        printf(" (%s)", fallback ? rw_show_json(fallback, arena) : "required");
    printf(". %s", rw_get_text(param, "summary"));
}

static void print_row(const json_t *kind, rw_arena *arena) {
    printf("| `%s` | %s%s | ", rw_get_text(kind, "kind"), rw_get_text(kind, "summary"),
           json_is_true(json_object_get(kind, "waits")) ? " A loop may pass through it." : "");
    print_ports(kind, "inputs", arena);
    print_ports(kind, "outputs", arena);
    size_t index;
    const json_t *param;
    json_array_foreach (json_object_get(kind, "params"), index, param) {
        fputs(index ? "<br>" : "", stdout);
        print_param(param, arena);
    }
    puts(" |");
}

void rw_print_node_page(const json_t *catalogue) {
    rw_arena arena = {0};
    fputs(introduction, stdout);
    const char *group = "";
    size_t index;
    const json_t *kind;
    json_array_foreach (json_object_get(catalogue, "kinds"), index, kind) {
        if (strcmp(group, rw_get_text(kind, "group")) != 0)
            printf("\n## %s\n\n| Kind | Does | Inputs | Outputs | Parameters |\n"
                   "|---|---|---|---|---|\n",
                   rw_get_text(kind, "group"));
        group = rw_get_text(kind, "group");
        print_row(kind, &arena);
    }
    rw_arena_free(&arena);
}
