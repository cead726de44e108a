#include "ops/tail.h"

#include "base/assert.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void drop_oldest(rw_tail *tail) {
    char *text = tail->lines[tail->dropped++ % RW_DIGEST_TAIL_LINES_MAX].text;
    tail->bytes -= strlen(text);
    free(text);
}

void rw_tail_add(rw_tail *tail, const rw_record *record, const char *service) {
    while (tail->added - tail->dropped == RW_DIGEST_TAIL_LINES_MAX ||
           tail->bytes + record->text.length > RW_DIGEST_TAIL_BYTES_MAX)
        drop_oldest(tail);
    size_t at = tail->added++ % RW_DIGEST_TAIL_LINES_MAX;
    tail->lines[at].text = rw_strndup(record->text.data, record->text.length);
    tail->lines[at].service = service;
    tail->lines[at].level = record->level;
    tail->bytes += strlen(tail->lines[at].text);
}

json_t *rw_tail_search(const rw_tail *tail, const rw_tail_query *query) {
    json_t *records = json_array();
    uint64_t after = RW_MAX(query->after, tail->dropped);
    for (uint64_t seq = tail->added; seq > after && json_array_size(records) < query->limit;
         seq--) {
        size_t at = (seq - 1) % RW_DIGEST_TAIL_LINES_MAX;
        const char *text = tail->lines[at].text;
        if (tail->lines[at].level < query->level ||
            (query->service && strcmp(query->service, tail->lines[at].service) != 0) ||
            (query->text && !strcasestr(text, query->text)))
            continue;
        json_array_insert_new(
            records, 0,
            json_pack("{sI so?}", "seq", (json_int_t)seq, "record", json_loads(text, 0, NULL)));
    }
    return json_pack("{so sI}", "records", records, "last", (json_int_t)tail->added);
}

void rw_tail_free(rw_tail *tail) {
    while (tail->dropped < tail->added)
        drop_oldest(tail);
}
