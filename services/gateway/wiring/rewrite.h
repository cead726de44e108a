/* Gives a YAML file another value, and changes as little of its text as it can. */
#pragma once
#include "base/arena.h"

#include <jansson.h>

/* `text` is UTF-8, and its BOM and CRLFs are kept. `wanted` is an object, whose members are the
 * file's sections: their items go on lines of their own, and in the order given.
 * What cannot be changed in place, such as an anchor that is removed while aliases still name it,
 * makes it write the file afresh, with the comments at the top. The result is in the arena. */
const char *rw_rewrite(const char *text, const json_t *wanted, rw_arena *arena);
