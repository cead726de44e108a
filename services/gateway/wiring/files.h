/* The graph files of a pack that this gateway serves, and that pack with one of them changed.
 * What is not JSON is in the arena. */
#pragma once
#include "pack/pack.h"

#include <jansson.h>

/* As UTF-8, or NULL if there is no such graph. */
const char *rw_graph_text(const rw_pack *pack, const char *name, rw_arena *arena);
/* Appends the bundle with this text as that graph. Unless it is `whole`, it leaves out the look and
 * the assets, which no graph depends on. */
void rw_bundle_with_graph(const rw_pack *pack, const char *name, const char *yaml, bool whole,
                          rw_buffer *bundle, rw_arena *arena);
/* An array of {message, file, line, column}. */
json_t *rw_problems_json(const rw_problems *problems);
/* The same, and those in this graph name their node or wire. */
json_t *rw_graph_problems_json(const rw_problems *problems, const char *name, const char *yaml,
                               rw_arena *arena);
