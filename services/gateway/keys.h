/* The keys that players' JWTs are checked against, read from the files that the flags name. */
#pragma once
#include "base/options.h"
#include "core/jwt.h"

/* Each path is a key, or a folder of them. Returns NULL, or else what is wrong. The keys' bytes
 * and the message are in the arena. */
const char *rw_keys_load(const rw_text_list *paths, rw_jwt_rules *rules, rw_arena *arena);
