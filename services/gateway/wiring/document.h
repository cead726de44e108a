/* A graph file as the editor holds it: the JSON that docs/admin.md calls a document.
 * These know only its shape. Whether it is a sound graph is for the pack's loader to say. */
#pragma once
#include "base/arena.h"

#include <jansson.h>

/* NULL if the text is not shaped like a graph. */
json_t *rw_document_read(const char *yaml);
/* The text of `yaml`, which may be empty, with as little changed as makes it the document.
 * NULL, with the reason in *fault, if the JSON is no document. Both are in the arena. */
const char *rw_document_write(const json_t *document, const char *yaml, rw_arena *arena,
                              const char **fault);
