/* The latest record about each of many things, such as rooms. All zeroes is empty. */
#pragma once
#include "base/dict.h"
#include "ops/record.h"

typedef struct {
    char *key;
    json_t *fields;
    int64_t first_ms, ms; /* the start of this run of records, and the latest of them */
    bool pinned;          /* forgotten only if all are */
} rw_row;

/* Keeps the record unless the row has a later one, and then returns NULL. A pause of more than
 * `pause_ms` starts a new run. */
rw_row *rw_rows_put(rw_dict *rows, const char *key, const rw_record *record, int64_t pause_ms);
void rw_rows_forget(rw_dict *rows, rw_row *row);
void rw_rows_free(rw_dict *rows);
