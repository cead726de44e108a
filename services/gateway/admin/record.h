/* What Redis says of a room, apart from its checkpoint: one record of admin_rooms.lua. */
#pragma once
#include "base/arena.h"
#include "call/port.h"

#include <jansson.h>

const char *rw_record_id(const rw_reply *record);
bool rw_record_running(const rw_reply *record);
json_t *rw_record_json(const rw_reply *record, rw_arena *arena);
