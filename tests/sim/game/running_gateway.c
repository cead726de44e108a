#include "running.h"

#include "core/session.h"

/* As docs/limits.md promises. */
enum {
    COMMANDS_MAX = 256,
    BACKLOG_BYTES_MAX = 4 << 20,
};

void running_check_gateway(const sim_process *process) {
    const rw_gateway *gateway = process->core;
    size_t cursor = 0;
    for (const rw_session *session; (session = rw_map_next(&gateway->sessions, &cursor));) {
        size_t commands = session->commands.waiting.count;
        running_check_cap(process, "commands of a session", commands, COMMANDS_MAX);
        running_check_cap(process, "bytes of held terrain", session->held_bytes, BACKLOG_BYTES_MAX);
        running_check_cap(process, "bytes for a client", session->client->socket->backlog_bytes,
                          BACKLOG_BYTES_MAX);
        if (commands == COMMANDS_MAX)
            sim_count("gateways' queues seen at their cap", 1);
        if (session->client->behind)
            sim_count("clients seen behind", 1);
    }
}
