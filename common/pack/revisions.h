/* A pack's graph files, and the revisions by which editors and folders tell their states apart. */
#pragma once
#include "base/arena.h"
#include "base/bytes.h"

/* NAME for the path "graphs/NAME.yaml", and NULL for any other. */
const char *rw_graph_name_of(const char *path, rw_arena *arena);
const char *rw_graph_path_of(const char *name, rw_arena *arena);
/* A hash that ignores a BOM and CRs, which git and editors add and remove. */
const char *rw_revision_of(rw_bytes content, rw_arena *arena);
