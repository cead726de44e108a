/* A session's commands, kept until the room has answered them. */
#pragma once
#include "core/client.h"

typedef struct {
    uint64_t number, id;
    rw_buffer encoded; /* as one entry of Traffic.commands */
} rw_command;

typedef struct {
    RW_VEC(rw_command) waiting; /* oldest first */
    size_t sent;                /* how many of them the room has been sent */
    size_t bytes;
    uint64_t last_number;
} rw_commands;

/* Queues the command, or replies to it if the client is in no room or has too many waiting. */
void rw_commands_add(rw_client *client, RwClient__Command *command);
void rw_commands_answered(rw_commands *commands, const uint64_t *numbers, size_t count);
/* Part of a ServerFrame that replies OUTCOME_UNKNOWN to all that wait. */
rw_bytes rw_commands_abandon(const rw_commands *commands, rw_arena *arena);
void rw_commands_free(rw_commands *commands);
