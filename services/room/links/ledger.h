/* What a room remembers of the commands that have reached it from outside, so that it applies each
 * of them once: the last message of each other room, and the results of the backend's commands. */
#pragma once
#include "base/arena.h"
#include "base/dict.h"
#include "base/vec.h"
#include "call/port.h"
#include "roomwire/client/v1/client.pb-c.h"
#include "roomwire/store/v1/outbox.pb-c.h"

/* When a list is full its oldest item is forgotten, unless that is recent: newcomers then wait. */
enum {
    RW_LEDGER_ITEMS_MAX = 1 << 14, /* senders, and results */
    RW_LEDGER_RESULT_BYTES_MAX = 4 << 20,
    RW_LEDGER_REPLY_BYTES_MAX = 256 << 10, /* a larger reply loses its value */
    /* Answers that wait for a checkpoint. Past it a request is ignored, and so sent again. */
    RW_LEDGER_HELD_MAX = 4096,
};

typedef struct rw_scene rw_scene;

typedef struct {
    rw_peer peer;
    uint64_t key, checkpoint;
    rw_buffer answer;
} rw_ledger_held;

/* All zeroes is empty. The dicts have the least recently used first. */
typedef struct {
    rw_dict senders, results;
    size_t result_bytes;
    int64_t forgotten_ms;
    int64_t linger_until_ms; /* in room time */
    RW_VEC(rw_ledger_held) held;
} rw_ledger;

/* False if the sender is new and must wait. */
bool rw_ledger_admit_sender(rw_scene *scene, uint64_t origin);
/* Whether this message is a repeat. */
bool rw_ledger_has_letter(const rw_scene *scene, uint64_t origin, uint64_t sequence);
/* For a message of an admitted sender that is not. From then on it is taken for one. False if it
 * is too old to tell, since its sender may have been forgotten. */
bool rw_ledger_note_letter(rw_scene *scene, uint64_t origin, uint64_t sequence, int64_t created_ms);

/* NULL if the key is new. The result lives in the scratch arena. */
const RwStore__LedgerResult *rw_ledger_result(rw_scene *scene, const char *key);
/* False if a new key must wait. */
bool rw_ledger_admit_result(rw_scene *scene);
/* For an admitted key. It may shorten the reply. */
void rw_ledger_note_result(rw_scene *scene, const char *key, uint64_t content,
                           RwClient__Reply *reply);

/* False if this request's answer is held already, or could not be. */
bool rw_ledger_can_hold(const rw_scene *scene, rw_peer peer, uint64_t key);
/* Keeps a copy of the answer until the next checkpoint is saved, and hurries that. */
void rw_ledger_hold(rw_scene *scene, rw_peer peer, uint64_t key, const ProtobufCMessage *answer);
/* Sends the answers whose checkpoint has been saved. The room then stays for their repeats. */
void rw_ledger_saved(rw_scene *scene);

/* Whether the room must run on, rather than sleep or, if it is `ending`, end. */
bool rw_ledger_keeps_awake(const rw_scene *scene, bool ending);

/* The message borrows from the ledger. */
RwStore__Ledger *rw_ledger_save(const rw_scene *scene, rw_arena *arena);
/* Returns NULL, or else what is wrong with the message. */
const char *rw_ledger_load(rw_scene *scene, const RwStore__Ledger *saved);
void rw_ledger_free(rw_scene *scene);
