/* What the outbox's files share. */
#pragma once
#include "links/scene.h"

struct rw_outbox_entry {
    rw_outbox_entry *prev, *next;
    rw_scene *scene;
    RwStore__OutboxEntry stored; /* owns its text and its body */
    uint64_t checkpoint;         /* the first to hold it, or 0 */

    /* The messages for one room form a chain, whose first sends for all of them. */
    rw_outbox_entry *follower;
    bool follows;

    /* The entries that are on their way, from this one down its chain. It stays set until the
     * outcome has been drained, though the post or the call has ended by then. */
    uint32_t in_flight;
    rw_post post;
    rw_call call;
    rw_peer owner; /* of the receiving room, as last heard; or 0 */
};

static inline bool rw_outbox_is_webhook(const rw_outbox_entry *entry) {
    return *entry->stored.key;
}

/* The entry follows no other. */
void rw_outbox_remove(rw_outbox_entry *entry);
