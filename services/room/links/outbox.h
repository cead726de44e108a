/* What leaves a room: webhooks, and messages to other rooms. See docs/outbox.md.
 *
 * An entry is part of the checkpoint, and is not sent until a checkpoint that holds it is saved. So
 * a rollback loses only entries that nobody has seen, and repeats the rest byte for byte. */
#pragma once
#include "base/dict.h"
#include "base/map.h"
#include "call/call.h"
#include "links/queue.h"
#include "pack/pack.h"
#include "roomwire/store/v1/outbox.pb-c.h"
#include "value/value.h"

/* Past one of these, an entry is refused. */
enum {
    RW_OUTBOX_ENTRIES_MAX = 1 << 14,
    RW_OUTBOX_BYTES_MAX = 4 << 20,        /* of all bodies together */
    RW_OUTBOX_BODY_BYTES_MAX = 256 << 10, /* a webhook's JSON, or a message's arguments */
    RW_OUTBOX_ROOM_NAME_BYTES_MAX = 128,
};

typedef struct rw_scene rw_scene;
typedef struct rw_outbox_entry rw_outbox_entry;

typedef struct {
    const char *name;
    rw_value value;
} rw_named_value;

/* All zeroes is empty. */
typedef struct {
    uint64_t origin, last_sequence;
    rw_outbox_entry *oldest;
    size_t count, bytes;
    rw_map by_sequence;
    rw_dict newest_by_room;
    rw_dict posts_by_name; /* how many are in flight */
    uint32_t calls;        /* in flight */
    /* Optional, and outlives the room. Its webhooks come before those of the room's own pack. */
    const rw_pack *newer_pack;
} rw_outbox;

/* Both copy what they are given. They return NULL, or else why not, in the scratch arena. */

/* Posts `json` to the URL that the pack calls `name`. */
const char *rw_outbox_webhook(rw_scene *scene, const char *name, rw_bytes json);
/* Runs a `by: server` command in the game's room `room`, which is a name without the game. With a
 * `kind`, that room is created if it does not exist; it may be NULL. */
const char *rw_outbox_send(rw_scene *scene, const char *room, const char *kind, const char *command,
                           const rw_named_value *arguments, size_t count);

/* Sends what is saved and due. Once a flush. */
void rw_outbox_deliver(rw_scene *scene);
/* Take an RW_ARRIVAL_POSTED and an RW_ARRIVAL_RECEIPT. */
void rw_outbox_posted(rw_scene *scene, const rw_arrival *arrival);
void rw_outbox_receipt(rw_scene *scene, const rw_arrival *arrival);

/* A room may not end while `count` is not 0. It may hibernate unless this is true... */
bool rw_outbox_keeps_awake(const rw_scene *scene);
/* ...and must then be woken at this UTC, which is RW_NEVER if the outbox is empty. */
int64_t rw_outbox_wake_ms(const rw_scene *scene);
/* Since the oldest entry was written, or 0. */
int64_t rw_outbox_age_ms(const rw_scene *scene);

/* The message borrows. */
RwStore__Outbox *rw_outbox_save(const rw_scene *scene, rw_arena *arena);
/* The checkpoint that has just been counted in `checkpoints_taken` holds every entry. */
void rw_outbox_note_checkpoint(rw_scene *scene);
/* Returns NULL, or else what is wrong with the message. The entries wait for one more checkpoint,
 * since this one may not have come from Redis. */
const char *rw_outbox_load(rw_scene *scene, const RwStore__Outbox *saved);
void rw_outbox_free(rw_scene *scene);
