/* Reading the JSON that a command is given, where any member may be missing. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

/* "" unless the member is text. */
const char *rw_get_text(const json_t *object, const char *key);
json_int_t rw_get_int(const json_t *object, const char *key);
bool rw_get_true(const json_t *object, const char *key);
/* Sorts an array, and drops each item that compares equal to the one before. `compare` is handed
 * pointers to `json_t *`. */
void rw_sort_unique(json_t *array, int (*compare)(const void *a, const void *b));
