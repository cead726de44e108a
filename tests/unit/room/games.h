/* The game that most tests play. `room` is more keys of its one kind of room, as YAML. */
#pragma once
#include "client.h"

void start_game(const char *room);
/* A new entity, activated at once if its pool allows. NULL if it is refused. */
const rw_entity *spawn(const char *prefab, double x, double z);
void set_property(const rw_entity *entity, const char *property, rw_value value);

#define INT(v)                                                                                     \
    { RW_TYPE_INT, .integer = (v) }
#define TEXT(v)                                                                                    \
    { RW_TYPE_TEXT, .text = (v) }
#define HOUR_MS INT64_C(3600000)
