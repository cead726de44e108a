/* The latest records, as they were written. All zeroes is empty. */
#pragma once
#include "ops/digest.h"
#include "ops/record.h"

typedef struct {
    struct {
        char *text;
        const char *service;
        rw_log_level level;
    } lines[RW_DIGEST_TAIL_LINES_MAX];
    uint64_t dropped, added; /* the lines between them are held */
    size_t bytes;
} rw_tail;

/* `service` must outlive the tail. */
void rw_tail_add(rw_tail *tail, const rw_record *record, const char *service);
json_t *rw_tail_search(const rw_tail *tail, const rw_tail_query *query);
void rw_tail_free(rw_tail *tail);
