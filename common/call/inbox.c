#include "call/inbox.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

/* Should two requests ever collide, the later counts as a duplicate, and is sent again. */
static uint64_t index_key(rw_peer from, uint64_t key) {
    return rw_mix(rw_mix(from) ^ key) | 1;
}

rw_inbox_result rw_inbox_add(rw_inbox *inbox, rw_peer from, const RwBus__Request *request,
                             int64_t now_us) {
    size_t length = request->payload.len;
    if (rw_map_get(&inbox->index, index_key(from, request->key)))
        return RW_INBOX_DUPLICATE;
    if (inbox->count == inbox->count_max ||
        length > inbox->payload_bytes_max - inbox->payload_bytes)
        return RW_INBOX_FULL;

    rw_held *held = rw_alloc(1, sizeof *held + length);
    *held = (rw_held){.from = from,
                      .key = request->key,
                      .arrived_us = now_us,
                      .payload = {(const uint8_t *)(held + 1), length}};
    if (length)
        memcpy(held + 1, request->payload.data, length);
    DL_APPEND(inbox->oldest, held);
    rw_map_put(&inbox->index, index_key(from, request->key), held);
    inbox->count++;
    inbox->payload_bytes += length;
    return RW_INBOX_ADDED;
}

static void discard(rw_inbox *inbox, rw_held *held) {
    rw_map_remove(&inbox->index, index_key(held->from, held->key));
    DL_DELETE(inbox->oldest, held);
    inbox->count--;
    inbox->payload_bytes -= held->payload.length;
    free(held);
}

bool rw_inbox_remove(rw_inbox *inbox, rw_peer from, uint64_t key) {
    rw_held *held = rw_map_get(&inbox->index, index_key(from, key));
    if (!held || held->from != from || held->key != key)
        return false;
    discard(inbox, held);
    return true;
}

size_t rw_inbox_remove_peer(rw_inbox *inbox, rw_peer from) {
    size_t before = inbox->count;
    for (rw_held *held = inbox->oldest, *next; held; held = next) {
        next = held->next;
        if (held->from == from)
            discard(inbox, held);
    }
    return before - inbox->count;
}

void rw_inbox_free(rw_inbox *inbox) {
    while (inbox->oldest)
        discard(inbox, inbox->oldest);
    rw_map_free(&inbox->index);
}
