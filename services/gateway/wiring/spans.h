/* Where each value of a YAML text begins and ends, so that one can be replaced and the rest left
 * alone. Unlike yaml/yaml.h, this tree is as it was written: aliases and merges are not expanded.
 */
#pragma once
#include "yaml/yaml.h"

typedef struct rw_span {
    rw_yaml_kind kind; /* an alias is a scalar */
    bool block;        /* a collection with no brackets; it ends where its last line does */
    size_t start, end; /* in bytes */
    size_t entry;      /* where its key or its dash starts, or else `start` */
    const char *key;   /* in a map; otherwise NULL */
    size_t key_end;
    const struct rw_span *items;
    size_t count;
} rw_span;

/* The text must have no BOM and no CR, and be one that rw_yaml_parse has accepted. */
const rw_span *rw_spans_find(const char *text, rw_arena *arena);

/* The offset of the line break at or after `at`, or of the text's end. */
static inline size_t rw_line_end(const char *text, size_t at) {
    return at + strcspn(text + at, "\n");
}

static inline size_t rw_line_start(const char *text, size_t at) {
    while (at && text[at - 1] != '\n')
        at--;
    return at;
}
