/* The order in which a frame is applied, and whether the view still follows the room. */
#include "replica/replica.h"

#include "base/memory.h"
#include "replica/internal.h"

rw_replica *rw_replica_create(const rw_replica_hooks *hooks) {
    rw_replica *replica = RW_NEW(rw_replica);
    if (hooks)
        replica->hooks = *hooks;
    return replica;
}

void rw_replica_destroy(rw_replica **replica) {
    if (!*replica)
        return;
    (*replica)->hooks = (rw_replica_hooks){0};
    rw_replica_clear(*replica);
    rw_arena_free(&(*replica)->scratch);
    free(*replica);
    *replica = NULL;
}

void rw_replica_clear(rw_replica *replica) {
    rw_replica_view_clear(replica);
    rw_replica_window_clear(replica);
    rw_replica_players_clear(replica);
    rw_arena_free(&replica->room.arena);
    replica->room = (rw_replica_room){0};
    replica->state = (rw_replica_state){.snapshots = replica->state.snapshots,
                                        .hash_checks = replica->state.hash_checks};
}

static void apply_status(rw_replica *replica, const RwClient__RoomStatus *status) {
    replica->state.locked = status && status->locked;
    replica->state.host = status ? status->host : 0;
}

static bool same_room(const RwClient__Joined *a, const RwClient__Joined *b) {
    return strcmp(a->game, b->game) == 0 && strcmp(a->room, b->room) == 0;
}

/* Entities point into the old schema until the snapshot has replaced them, so the two go in one
 * step, and hooks see the old Joined until then. */
static const char *change_room(rw_replica *replica, const RwClient__ServerFrame *frame) {
    rw_replica_room room = {0};
    const char *problem = frame->delta && frame->delta->baseline == 0
                              ? rw_replica_room_read(&room, frame->joined)
                              : "a Joined came without a snapshot";
    if (!problem) {
        if (replica->room.joined && !same_room(replica->room.joined, room.joined))
            rw_replica_clear(replica);
        problem = rw_replica_view_replace(replica, &room, frame->delta);
    }
    if (problem) {
        rw_arena_free(&room.arena);
        return problem;
    }
    rw_arena_free(&replica->room.arena);
    replica->room = room;
    replica->state.joined = room.joined;
    apply_status(replica, room.joined->status);
    rw_replica_players_clear(replica);
    return rw_replica_players_apply(replica, room.joined->players, room.joined->n_players);
}

static rw_replica_result lose(rw_replica *replica, rw_replica_result result, const char *problem) {
    replica->state.synced = false;
    replica->problem = problem;
    return result;
}

static rw_replica_result malformed_if(rw_replica *replica, const char *problem) {
    return problem ? lose(replica, RW_REPLICA_MALFORMED, problem) : RW_REPLICA_OK;
}

static rw_replica_result apply_delta(rw_replica *replica, const RwClient__ServerFrame *frame) {
    const RwClient__Delta *delta = frame->delta;
    rw_replica_state *state = &replica->state;
    const char *problem = NULL;
    if (delta->baseline == 0) {
        if (!frame->joined)
            problem = rw_replica_view_replace(replica, &replica->room, delta);
        state->snapshots++;
    } else if (!state->synced) {
        return RW_REPLICA_OK;
    } else if (delta->epoch != state->epoch || delta->baseline != state->tick) {
        return lose(replica, RW_REPLICA_GAP, "a delta does not follow the view");
    } else {
        problem = rw_replica_view_advance(replica, delta);
    }
    if (problem)
        return lose(replica, RW_REPLICA_MALFORMED, problem);
    state->synced = true;
    state->epoch = delta->epoch;
    state->tick = delta->tick;
    state->time_ms = delta->time_ms;
    return malformed_if(replica, rw_replica_view_change(replica, delta->changes, false));
}

static rw_replica_result apply_own(rw_replica *replica, const RwClient__Own *own) {
    replica->state.last_input = own->last_input;
    const char *problem = rw_replica_view_change(replica, own->changes, true);
    if (problem || own->check_case != RW_CLIENT__OWN__CHECK_HASH)
        return malformed_if(replica, problem);
    replica->state.hash_checks++;
    if (rw_replica_hash(replica) != own->hash)
        return lose(replica, RW_REPLICA_MISMATCH, "the view's hash differs from the room's");
    return RW_REPLICA_OK;
}

static rw_replica_result apply_state(rw_replica *replica, const RwClient__ServerFrame *frame) {
    if (frame->status)
        apply_status(replica, frame->status);
    rw_replica_result result =
        malformed_if(replica, rw_replica_players_apply(replica, frame->players, frame->n_players));
    if (result == RW_REPLICA_OK && frame->delta)
        result = apply_delta(replica, frame);
    if (replica->state.synced && frame->own)
        result = apply_own(replica, frame->own);
    return result;
}

rw_replica_result rw_replica_apply(rw_replica *replica, const RwClient__ServerFrame *frame) {
    rw_replica_result result =
        malformed_if(replica, frame->joined ? change_room(replica, frame) : NULL);
    /* What was on its way when the client left the room is of no interest. */
    if (!replica->room.joined)
        return result;
    if (result == RW_REPLICA_OK)
        result = apply_state(replica, frame);
    rw_replica_view_announce(replica);
    /* Chunks are sent once, so they are taken even while the view waits for a snapshot. */
    const char *problem = frame->terrain ? rw_replica_window_apply(replica, frame->terrain) : NULL;
    if (problem)
        result = lose(replica, RW_REPLICA_MALFORMED, problem);
    if (frame->left)
        rw_replica_clear(replica);
    return result;
}

const char *rw_replica_problem(const rw_replica *replica) {
    return replica->problem ? replica->problem : "";
}

const rw_replica_state *rw_replica_state_of(const rw_replica *replica) {
    return &replica->state;
}
