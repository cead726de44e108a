/* The state hash takes whole messages as they are encoded, so a new field would enter it unasked.
 * Old recordings would then differ, and the fixture sees that only if its match sets the field. */
#include "base/assert.h"
#include "base/dict.h"
#include "roomwire/store/v1/graph.pb-c.h"
#include "roomwire/store/v1/room.pb-c.h"
#include "support/test.h"

static size_t count_fields(const ProtobufCMessageDescriptor *type, rw_dict *seen) {
    if (rw_dict_get(seen, type->name))
        return 0;
    rw_dict_put(seen, type->name, seen);
    size_t count = type->n_fields;
    for (size_t i = 0; i < type->n_fields; i++)
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE)
            count += count_fields(type->fields[i].descriptor, seen);
    return count;
}

TEST(no_field_enters_the_state_hash_unnoticed) {
    /* The last three are hashed within fields of bytes. */
    const ProtobufCMessageDescriptor *const hashed[] = {
        &rw_store__players__descriptor,     &rw_store__job__descriptor,
        &rw_store__pool__descriptor,        &rw_store__wiring__descriptor,
        &rw_store__outbox__descriptor,      &rw_store__ledger__descriptor,
        &rw_store__arguments__descriptor,   &rw_store__graph_state__descriptor,
        &rw_store__node_states__descriptor,
    };
    rw_dict seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < RW_COUNT_OF(hashed); i++)
        count += count_fields(hashed[i], &seen);
    rw_dict_free(&seen);
    ck_assert_msg(count == 141,
                  "hashed messages now have %zu fields: see \"A new field\" in "
                  "docs/compatibility.md, and then put that number here",
                  count);
}
