/* Checks a command that comes from outside the room, whose arguments go by name. The room that
 * sends it and the room that takes it both do, since their packs may differ. */
#pragma once
#include "pack/pack.h"
#include "roomwire/store/v1/outbox.pb-c.h"

typedef struct {
    const rw_handler_def *def;
    rw_value arguments[RW_ARGUMENTS_MAX];
} rw_bound_command;

/* Returns NULL, or else why a room of that kind cannot run it. Text and lists go in the arena. */
const char *rw_outbox_bind(const rw_room_kind *kind, const char *command,
                           const RwStore__Arguments *named, rw_arena *arena, rw_bound_command *out);
/* The same for a JSON object, whose values are written as the admin API writes them. */
const char *rw_outbox_bind_json(const rw_room_kind *kind, const char *command, const char *json,
                                rw_arena *arena, rw_bound_command *out);
