/* All that the editor's palette needs to know of a game. */
#pragma once
#include "pack/pack.h"

#include <jansson.h>

/* The answer of `GET graphs`. `edits` has a member for each edited graph. */
json_t *rw_overview(const rw_pack *pack, const json_t *edits);
