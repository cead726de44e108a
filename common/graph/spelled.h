/* A value in JSON, as a pack's files spell it. The admin API has another form: see pack/json.h. */
#pragma once
#include "value/value.h"

#include <jansson.h>

/* A vec3 is an array, a color is "#rrggbbaa", an entity is an integer, and none is null. */
json_t *rw_value_spelled(rw_value value);
