/* `roomwire room NAME --command ...`: a command from the team's backend. */
#pragma once
#include "admin/api.h"

/* The flags. Each may be NULL. */
typedef struct {
    const char *name, *arguments, *kind, *key;
} rw_backend_command;

/* `room` is as the user wrote it. False after saying why. */
bool rw_command_send(rw_api *api, const char *room, const rw_backend_command *command);
