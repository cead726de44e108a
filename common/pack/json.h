/* JSON from stored data, which may be damaged. None of these returns NULL. */
#pragma once
#include "pack/pack.h"
#include "roomwire/store/v1/room.pb-c.h"

#include <jansson.h>

/* If the text is not valid UTF-8, each byte outside ASCII becomes a question mark. */
json_t *rw_json_bytes(rw_bytes text);
json_t *rw_json_text(const char *text);
/* Null in place of no text, empty text or 0. */
json_t *rw_json_optional_text(const char *text);
json_t *rw_json_optional_int(int64_t number);
/* In digits, as text, because an id may have more bits than JavaScript keeps. Null for 0. */
json_t *rw_json_id(uint64_t id);
/* Null unless it is finite. */
json_t *rw_json_number(double number);
/* Null unless it is a valid value. */
json_t *rw_json_wire_value(const RwClient__Value *wire, rw_arena *arena);
/* The reverse of that, for what a wire can carry. A vec3 may also be an array, and null is
 * no entity. Anything else gives none. */
rw_value rw_json_read_signal(const json_t *json);
/* Its properties must be in its layout. Without the pack, those at their initial values are absent.
 */
json_t *rw_json_entity(const RwStore__Entity *entity, const RwStore__Layout *layout,
                       const rw_pack *pack, rw_arena *arena);
/* Takes the reference to `value`. */
void rw_json_put(json_t *object, rw_bytes key, json_t *value);
