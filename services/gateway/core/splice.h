/* Adds fields to a message inside an encoded one, without decoding either.
 *
 * By the protobuf rules, appending a second copy of the field would do the same. But protobuf-c
 * loses the first copy's numbers when it merges the two, and C clients use it. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

/* Appends `more` to the first field `number` of `message`, all of whose fields must be messages.
 * Returns `message` itself if it has no such field. */
rw_bytes rw_splice(rw_bytes message, uint32_t number, rw_bytes more, rw_arena *arena);
