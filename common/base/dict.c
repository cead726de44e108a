#include "base/dict.h"

#include "base/assert.h"
#include "base/memory.h"

#include <uthash.h>

struct rw_dict_entry {
    UT_hash_handle hh;
    void *value;
    char key[];
};

static rw_dict_entry *find(const rw_dict *dict, const char *key) {
    rw_dict_entry *entry = NULL;
    HASH_FIND_STR(dict->head, key, entry);
    return entry;
}

void *rw_dict_get(const rw_dict *dict, const char *key) {
    rw_dict_entry *entry = find(dict, key);
    return entry ? entry->value : NULL;
}

void rw_dict_put(rw_dict *dict, const char *key, void *value) {
    RW_ASSERT(value != NULL);
    rw_dict_entry *entry = find(dict, key);
    if (!entry) {
        size_t length = strlen(key);
        entry = rw_alloc(1, sizeof *entry + length + 1);
        memcpy(entry->key, key, length + 1);
        HASH_ADD_KEYPTR(hh, dict->head, entry->key, length, entry);
    }
    entry->value = value;
}

void *rw_dict_remove(rw_dict *dict, const char *key) {
    rw_dict_entry *entry = find(dict, key);
    if (!entry)
        return NULL;
    void *value = entry->value;
    HASH_DEL(dict->head, entry);
    free(entry);
    return value;
}

size_t rw_dict_count(const rw_dict *dict) {
    return HASH_COUNT(dict->head);
}

void *rw_dict_next(rw_dict *cursor) {
    rw_dict_entry *entry = cursor->head;
    if (!entry)
        return NULL;
    cursor->head = entry->hh.next;
    return entry->value;
}

void rw_dict_free(rw_dict *dict) {
    rw_dict_entry *entry = dict->head;
    HASH_CLEAR(hh, dict->head);
    while (entry) {
        rw_dict_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
