#include "admin/outbox.h"

#include "base/assert.h"
#include "pack/json.h"

/* Never negative. A damaged checkpoint may hold any time, so no subtraction may overflow. */
static json_int_t span_ms(int64_t from_ms, int64_t to_ms) {
    return from_ms >= 0 && to_ms > from_ms ? to_ms - from_ms : 0;
}

static json_t *entry_json(const RwStore__OutboxEntry *entry, int64_t now_ms) {
    return json_pack("{ss so so so so sI sI sI sI so}", "type", *entry->key ? "webhook" : "message",
                     "to", rw_json_text(entry->target), "key", rw_json_optional_text(entry->key),
                     "command", rw_json_optional_text(entry->command), "kind",
                     rw_json_optional_text(entry->kind), "bytes", (json_int_t)entry->body.len,
                     "age_ms", span_ms(entry->created_ms, now_ms), "failures",
                     (json_int_t)entry->failures, "retry_ms", span_ms(now_ms, entry->next_ms),
                     "last_failure", rw_json_optional_text(entry->last_failure));
}

json_t *rw_checkpoint_outbox(const rw_checkpoint *checkpoint, size_t limit) {
    const RwStore__Outbox *outbox = checkpoint->saved->outbox;
    json_t *array = json_array();
    for (size_t i = 0; i < RW_MIN(outbox->n_entries, limit); i++)
        json_array_append_new(array, entry_json(outbox->entries[i], checkpoint->now_utc_ms));
    return array;
}

json_t *rw_checkpoint_count_outbox(const rw_checkpoint *checkpoint, json_t *summary) {
    const RwStore__Outbox *outbox = checkpoint->saved->outbox;
    size_t count = outbox->n_entries;
    json_object_set_new(summary, "outbox", json_integer((json_int_t)count));
    json_object_set_new(
        summary, "outbox_age_ms",
        count ? json_integer(span_ms(outbox->entries[0]->created_ms, checkpoint->now_utc_ms))
              : json_null());
    return summary;
}
