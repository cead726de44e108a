/* A client's copy of a room. It is handed decoded frames, and does no I/O.
 *
 * Nothing in a frame is trusted or borrowed. Pointers that the replica lends last until the next
 * rw_replica_apply; an entity's lasts for as long as the entity is in view. */
#pragma once
#include "roomwire/client/v1/client.pb-c.h"
#include "value/digest.h"

/* A frame that would pass one of these is malformed. */
enum {
    RW_REPLICA_SLOTS_MAX = 1 << 22,
    RW_REPLICA_PLAYERS_MAX = 1 << 16,
    RW_REPLICA_WINDOW_MAX = 65 * 65,
    RW_REPLICA_NAME_BYTES_MAX = 1024,
    /* Of all properties in view. Initial values let a small frame ask for a lot. */
    RW_REPLICA_VALUE_BYTES_MAX = 256 << 20,
};

typedef struct rw_replica rw_replica;

typedef struct {
    rw_pose pose;
    uint64_t id;
    uint32_t slot;
    uint32_t prefab; /* an index into Schema.prefabs */
    uint32_t owner;  /* a player's number, or 0 */
    uint32_t team;   /* counts from 1 in Schema.teams; 0 is none */
    uint32_t object; /* counts from 1 in Schema.objects; 0 has no name */
    const RwClient__Prefab *type;
    /* One for each of type->properties. Another player's owner-only ones stay as they began. */
    rw_value *values;
} rw_replica_entity;

typedef struct {
    uint32_t number, team;
    char *name;
    RwClient__Presence presence;
    bool spectator;
    uint64_t entity;
} rw_replica_player;

typedef struct {
    int64_t x, z;
    bool loaded;
    rw_buffer data;
} rw_replica_chunk;

/* Any may be NULL. They may read the replica, but not apply a frame to it. */
typedef struct {
    void *user;
    /* It was spawned, or came into view. These wait until the frame has set its properties. */
    void (*activate)(void *user, const rw_replica_entity *entity);
    void (*enter)(void *user, const rw_replica_entity *entity);
    /* It was released, or went out of view. A snapshot does not say why an entity is missing, so
     * that counts as leaving. One that a snapshot still has is not reported at all. */
    void (*deactivate)(void *user, const rw_replica_entity *entity);
    void (*leave)(void *user, const rw_replica_entity *entity);
    void (*load)(void *user, const rw_replica_chunk *chunk);
    void (*unload)(void *user, const rw_replica_chunk *chunk);
} rw_replica_hooks;

typedef struct {
    /* The latest Joined, or NULL outside a room. Its players and status are not kept current. */
    const RwClient__Joined *joined;
    bool locked;
    uint32_t host;
    /* The view is the room's as of `tick`. False while it waits for a snapshot. */
    bool synced;
    uint64_t epoch, tick, time_ms;
    uint32_t last_input;
    size_t entity_count, player_count, window_count;
    /* These count on from room to room. */
    uint64_t snapshots, hash_checks;
} rw_replica_state;

/* After any but OK, the caller sends a Resync. Until a snapshot comes, deltas are ignored,
 * and that is OK: one loss is reported once. */
typedef enum {
    RW_REPLICA_OK,
    RW_REPLICA_GAP,       /* a delta's epoch or baseline is not the view's */
    RW_REPLICA_MISMATCH,  /* the view's hash is not the room's */
    RW_REPLICA_MALFORMED, /* the frame breaks the protocol, and may have been applied in part */
} rw_replica_result;

/* `hooks` is copied, and may be NULL. */
rw_replica *rw_replica_create(const rw_replica_hooks *hooks);
/* Calls no hook. */
void rw_replica_destroy(rw_replica **replica);

/* Applies joined, status, players, delta, own, terrain and left. The rest is the caller's. */
rw_replica_result rw_replica_apply(rw_replica *replica, const RwClient__ServerFrame *frame);
/* Why the last result was not OK. */
const char *rw_replica_problem(const rw_replica *replica);
/* Forgets the room, as a Left does: every entity leaves, and every chunk is unloaded. */
void rw_replica_clear(rw_replica *replica);

/* Stays current, and lasts as long as the replica. */
const rw_replica_state *rw_replica_state_of(const rw_replica *replica);
uint32_t rw_replica_hash(const rw_replica *replica);

/* Each look-up gives NULL if there is no such thing. */
const rw_replica_entity *rw_replica_by_slot(const rw_replica *replica, uint32_t slot);
const rw_replica_entity *rw_replica_by_id(const rw_replica *replica, uint64_t id);
const rw_replica_entity *rw_replica_by_name(const rw_replica *replica, const char *object);
/* The entity that this client controls. */
const rw_replica_entity *rw_replica_own_entity(const rw_replica *replica);
/* Walks the view in order of slot, from a cursor of 0 until NULL. */
const rw_replica_entity *rw_replica_next(const rw_replica *replica, size_t *cursor);
/* `entity` may be NULL, so that look-ups chain. */
const rw_value *rw_replica_property(const rw_replica_entity *entity, const char *name);

const rw_replica_player *rw_replica_player_by_number(const rw_replica *replica, uint32_t number);
/* In order of number, up to player_count. */
const rw_replica_player *rw_replica_player_at(const rw_replica *replica, size_t index);

/* A chunk that is loaded. */
const rw_replica_chunk *rw_replica_chunk_by_place(const rw_replica *replica, int64_t x, int64_t z);
/* The window, loaded or not, nearest first, up to window_count. */
const rw_replica_chunk *rw_replica_chunk_at(const rw_replica *replica, size_t index);
