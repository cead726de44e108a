/* Stands in for common/runtime/journal.c: records go to the game and the trace. They hold the real
 * time, so none is copied to the gateways. */
#include "runtime/journal.h"

#include "engine/node.h"

#include <stdio.h>

static const char *admitted_event;

static bool admit(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
    admitted_event = event;
    return sim_current && !sim_current->muted;
}

static void left_out(rw_log_sink *sink, rw_log_level level, const char *event, const char *room) {
}

static void take(rw_log_sink *sink, rw_log_level level, rw_bytes line) {
    const char *text = strstr((const char *)line.data, "\"event\"");
    int length = (int)((const char *)line.data + line.length - text) - 2;
    if (!strstr(admitted_event, "summary"))
        sim_trace("%s logs %.*s", sim_current->process.name, length, text);
    if (sim_game.logged)
        sim_game.logged(&sim_current->process, admitted_event, line);
}

static void take_fatal(rw_log_sink *sink, rw_bytes line) {
    sim_fail("no-crash", "%.*s", (int)line.length - 1, (const char *)line.data);
}

void sim_journal_enter(const sim_node *node) {
    static rw_log_sink sink = {admit, left_out, take, take_fatal};
    rw_log_open(rw_service_names[node->process.service], node->process.id, RW_INFO);
    rw_log_divert(&sink);
}

void rw_journal_open(rw_runtime *runtime) {
}

void rw_journal_report(rw_journal *journal) {
}

void rw_journal_ship(rw_runtime *runtime) {
}

void rw_journal_receive(rw_runtime *runtime, rw_bytes lines) {
}

void rw_journal_finish(rw_runtime *runtime) {
}

void rw_journal_close(rw_journal *journal) {
}

rw_journal_stats rw_journal_take_stats(rw_journal *journal) {
    return (rw_journal_stats){0};
}
