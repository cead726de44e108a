#include "ops/rows.h"

#include "base/memory.h"
#include "ops/digest.h"

#include <stdlib.h>

void rw_rows_forget(rw_dict *rows, rw_row *row) {
    rw_dict_remove(rows, row->key);
    json_decref(row->fields);
    free(row->key);
    free(row);
}

static void forget_oldest(rw_dict *rows) {
    rw_dict cursor = *rows;
    rw_row *oldest = rw_dict_next(&cursor), *row = oldest;
    while (row && row->pinned)
        row = rw_dict_next(&cursor);
    rw_rows_forget(rows, row ? row : oldest);
}

rw_row *rw_rows_put(rw_dict *rows, const char *key, const rw_record *record, int64_t pause_ms) {
    rw_row *row = rw_dict_get(rows, key);
    if (row && row->ms > record->ms)
        return NULL;
    if (!row) {
        if (rw_dict_count(rows) == RW_DIGEST_ROWS_MAX)
            forget_oldest(rows);
        row = RW_NEW(rw_row);
        row->key = rw_strdup(key);
    }
    if (!row->fields || record->ms - row->ms > pause_ms)
        row->first_ms = record->ms;
    row->ms = record->ms;
    json_decref(row->fields);
    row->fields = json_incref(record->fields);
    rw_dict_remove(rows, key);
    rw_dict_put(rows, key, row);
    return row;
}

void rw_rows_free(rw_dict *rows) {
    rw_row *row;
    for (rw_dict cursor = *rows; (row = rw_dict_next(&cursor));)
        rw_rows_forget(rows, row);
}
