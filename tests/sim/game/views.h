/* What each room held after each flush, against which every client's copy is compared. */
#pragma once
#include "base/vec.h"
#include "replica/replica.h"

typedef struct {
    uint64_t id;
    uint32_t slot, prefab, owner;
    /* Sums of rw_digest_property for slot 0, over what its owner may see and what others may. */
    uint32_t owners_digest, others_digest;
    rw_vec3 position;
    bool global;
} view_entity;

typedef struct {
    int64_t at_us;
    double interest_m;
    RW_VEC(view_entity) entities; /* the active ones */
    uint64_t roster;              /* the sum of views_digest_player */
} view_truth;

/* For the caller to fill in. NULL if that tick has been recorded already. */
view_truth *views_add(uint64_t epoch, uint64_t tick);
uint64_t views_digest_player(uint32_t number, bool away);

/* The copy has just come to another tick, so it must be what the room held then. */
void views_check(const char *client, const rw_replica *replica);
/* The chunk must be what the room's pack makes. */
void views_check_chunk(const char *client, const rw_replica *replica, int64_t x, int64_t z);
/* NULL if the copy is whole and up to date, or else what it lacks. */
const char *views_lacking(const rw_replica *replica);
void views_free(void);
