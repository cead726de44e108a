/* The members as this process last saw them, and what a newer list changes. */
#pragma once
#include "runtime/lease.h"

typedef struct {
    rw_lease_holder holder;
    rw_peer_event event;
} rw_member_change;

/* All zeroes is empty. */
typedef struct {
    RW_VEC(rw_lease_holder) holders;
    RW_VEC(rw_member) list; /* the same, in the form that a port shows */
    /* Of the last update. This process's own joining and draining are among them. */
    RW_VEC(rw_member_change) changes;
} rw_members;

/* `holders` is sorted by id. Returns true if the lease of `self` had run out and was taken again;
 * then every peer that stayed has a gap. */
bool rw_members_update(rw_members *members, rw_peer self, const rw_lease_holder *holders,
                       size_t count);
void rw_members_free(rw_members *members);
