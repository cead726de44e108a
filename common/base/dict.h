/* A hash map from text to pointers, which remembers the order of insertion. All zeroes is empty. */
#pragma once
#include <stddef.h>

typedef struct rw_dict_entry rw_dict_entry;
typedef struct {
    rw_dict_entry *head;
} rw_dict;

/* NULL if absent. */
void *rw_dict_get(const rw_dict *dict, const char *key);
/* Adds or replaces, and copies the key. The value must not be NULL. */
void rw_dict_put(rw_dict *dict, const char *key, void *value);
/* Returns what was there, or NULL. */
void *rw_dict_remove(rw_dict *dict, const char *key);
size_t rw_dict_count(const rw_dict *dict);
/* Walks the values, oldest first, from a cursor that is a copy of the dict, until NULL.
 * The entry just returned may be removed meanwhile. */
void *rw_dict_next(rw_dict *cursor);
void rw_dict_free(rw_dict *dict);
