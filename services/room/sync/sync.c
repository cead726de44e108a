#include "sync/sync.h"

#include "base/memory.h"
#include "sync/interest.h"
#include "sync/output.h"
#include "sync/window.h"
#include "wire/wire.h"

enum {
    FRAME_OWN_FIELD = 9,
    HASH_EVERY_MS = 500,
    /* For one flush of one room. Once they are spent, the rest wait for the next flush. */
    SNAPSHOT_BYTES = 2 << 20,
    CHUNK_BYTES = 1 << 20,
};

typedef struct {
    uint32_t player;
    rw_entities owned;
    rw_view view; /* unless it uses the shared one */
    bool shares;
    bool groundless; /* at this flush, its client lacks the chunk that it stands on */
    rw_window window;
} viewer;

/* One flush's work. The shared encodings are made when the first viewer needs them. */
typedef struct {
    rw_sync *sync;
    rw_players *players;
    rw_scene *scene;
    rw_output output;
    bool hashing, shared_ready, shared_hashed;
    rw_bytes shared_delta, shared_snapshot;
    uint32_t shared_hash;
    int64_t snapshot_bytes, chunk_bytes;
} pass;

static void free_viewer(viewer *v, rw_scene *scene) {
    rw_window_clear(&v->window, scene);
    RW_FREE(v->owned);
    RW_FREE(v->view);
    free(v);
}

void rw_sync_free(rw_sync *sync, rw_scene *scene) {
    size_t cursor = 0;
    for (viewer *v; (v = rw_map_next(&sync->viewers, &cursor));)
        free_viewer(v, scene);
    rw_map_free(&sync->viewers);
    RW_FREE(sync->baseline.slots);
    RW_FREE(sync->shared);
    RW_FREE(sync->next_shared);
    RW_FREE(sync->spare);
    RW_FREE(sync->global);
}

/* Leaves one viewer for each attached seat, with the entities that its player owns. */
static void gather_viewers(pass *p) {
    rw_map *viewers = &p->sync->viewers;
    rw_slots gone = {0};
    size_t cursor = 0;
    for (viewer *v; (v = rw_map_next(viewers, &cursor));) {
        const rw_player *player = rw_players_seated(p->players, v->player);
        v->owned.count = 0;
        if (!player || !player->seat.mail.gateway)
            RW_PUSH(gone, v->player);
    }
    RW_EACH (number, gone)
        free_viewer(rw_map_remove(viewers, *number), p->scene);
    RW_FREE(gone);
    RW_EACH (player, p->players->seated) {
        if (!(*player)->seat.mail.gateway || rw_map_get(viewers, (*player)->number))
            continue;
        viewer *v = RW_NEW(viewer);
        v->player = (*player)->number;
        rw_map_put(viewers, v->player, v);
    }
    p->sync->global.count = 0;
    RW_EACH (slot, p->scene->world.slots) {
        const rw_entity *entity = *slot;
        viewer *owner = entity->active && entity->owner ? rw_map_get(viewers, entity->owner) : NULL;
        if (owner)
            RW_PUSH(owner->owned, entity);
        if (entity->active && entity->prefab->global)
            RW_PUSH(p->sync->global, entity);
    }
}

static void swap(rw_view *a, rw_view *b) {
    rw_view held = *a;
    *a = *b;
    *b = held;
}

/* Returns the encoded Delta, and adds the view's part to *hash unless that is NULL. */
static rw_bytes share_view(pass *p, bool snapshot, uint32_t *hash) {
    rw_sync *sync = p->sync;
    if (!p->shared_ready)
        rw_interest_everything(&p->scene->world, &sync->next_shared);
    p->shared_ready = true;
    rw_bytes *encoded = snapshot ? &p->shared_snapshot : &p->shared_delta;
    if (!encoded->length)
        *encoded = rw_delta_encode(p->scene, &sync->baseline, snapshot ? NULL : &sync->shared,
                                   &sync->next_shared);
    if (hash && !p->shared_hashed) {
        p->shared_hash = rw_delta_hash_view(p->scene, &sync->baseline, &sync->next_shared);
        p->shared_hashed = true;
    }
    if (hash)
        *hash += p->shared_hash;
    return *encoded;
}

static rw_bytes own_view(pass *p, viewer *v, rw_vec3 centre, bool snapshot, uint32_t *hash) {
    rw_sync *sync = p->sync;
    rw_interest_around(p->scene, centre, &sync->global, &v->owned, &v->view, &sync->spare);
    rw_bytes encoded =
        rw_delta_encode(p->scene, &sync->baseline, snapshot ? NULL : &v->view, &sync->spare);
    swap(&v->view, &sync->spare);
    if (hash)
        *hash += rw_delta_hash_view(p->scene, &sync->baseline, &v->view);
    return encoded;
}

static RwClient__RoomStatus *describe_status(const pass *p) {
    RwClient__RoomStatus *status =
        rw_wire_new(&rw_client__room_status__descriptor, &p->scene->env->scratch);
    status->locked = p->players->locked;
    status->host = rw_players_host(p->players);
    return status;
}

static void append_joined(const pass *p, rw_player *player) {
    const rw_players *players = p->players;
    const rw_scene *scene = p->scene;
    RwClient__Joined joined = RW_CLIENT__JOINED__INIT;
    joined.game = scene->pack->name;
    joined.kind = scene->kind->name;
    joined.room = strchr(scene->id, '/') + 1;
    joined.invite = players->invite;
    joined.player = player->number;
    joined.last_durable = player->last_durable;
    joined.schema = (RwClient__Schema *)scene->kind->schema;
    joined.status = describe_status(p);
    joined.labels = players->spec->labels;
    joined.n_labels = players->spec->n_labels;
    joined.players =
        rw_wire_array(&rw_client__player__descriptor, players->seated.count, &scene->env->scratch);
    RW_EACH (other, players->seated)
        rw_player_describe(*other, joined.players[joined.n_players++]);
    RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
    frame.joined = &joined;
    rw_wire_append(&player->seat.mail.reliable, &frame.base);
}

/* A player with no entity looks from where players start. */
static rw_vec3 viewpoint(const rw_scene *scene, const rw_seat *seat) {
    const rw_entity *entity = rw_world_find(&scene->world, seat->entity);
    if (entity)
        return entity->position;
    return scene->kind->player ? scene->kind->player->at : (rw_vec3){0};
}

/* As a ServerFrame. protobuf-c would walk through all the other fields of one, twice. */
static rw_bytes encode_own(const RwClient__Own *own, rw_arena *arena) {
    size_t size = protobuf_c_message_get_packed_size(&own->base);
    uint8_t *start = rw_arena_take(arena, RW_WIRE_FIELD_BYTES_MAX + size);
    uint8_t *at = rw_wire_put_header(start, FRAME_OWN_FIELD, size);
    return (rw_bytes){start, (size_t)(at - start) + protobuf_c_message_pack(&own->base, at)};
}

static void send_state(pass *p, rw_player *player, viewer *v) {
    rw_scene *scene = p->scene;
    rw_seat *seat = &player->seat;
    bool shares = scene->kind->interest_m == 0 || seat->spectator || !scene->kind->player;
    bool snapshot = seat->wants_joined || seat->wants_snapshot || shares != v->shares;
    if (snapshot && p->snapshot_bytes <= 0) {
        seat->wants_snapshot = true;
        rw_output_add(&p->output, &seat->mail, (rw_bytes){0});
        return;
    }
    RwClient__Own own = RW_CLIENT__OWN__INIT;
    uint32_t *hash = snapshot || p->hashing ? &own.hash : NULL;
    own.last_input = seat->last_input;
    own.input_ticks = seat->last_input ? (uint32_t)(scene->tick - seat->input_tick) : 0;
    own.changes = rw_delta_own(scene, &v->owned, snapshot);
    own.check_case = hash ? RW_CLIENT__OWN__CHECK_HASH : RW_CLIENT__OWN__CHECK__NOT_SET;
    own.hash = hash ? rw_delta_hash_own(&v->owned) : 0;
    rw_bytes view = shares ? share_view(p, snapshot, hash)
                           : own_view(p, v, viewpoint(scene, seat), snapshot, hash);
    if (seat->wants_joined) {
        append_joined(p, player);
        rw_window_clear(&v->window, scene);
        seat->bulk_taken = seat->bulk_sent; /* what was on its way may never be confirmed */
    }
    RwBus__Recipient *recipient = rw_output_add(&p->output, &seat->mail, view);
    recipient->own = rw_wire_field(encode_own(&own, &scene->env->scratch));
    recipient->snapshot = snapshot;
    recipient->joined = seat->wants_joined;
    recipient->seat = seat->wants_joined ? seat->id : 0;
    recipient->durable_session = seat->wants_joined ? player->durable_session : 0;
    if (snapshot) {
        p->snapshot_bytes -= (int64_t)(view.length + seat->mail.reliable.length);
        scene->env->counts.snapshots++;
    }
    v->shares = shares;
    seat->wants_joined = seat->wants_snapshot = false;
}

static void serve_seat(pass *p, rw_player *player) {
    rw_seat *seat = &player->seat;
    const rw_buffer *events = &p->players->events;
    if (seat->away)
        return;
    /* A session that gets no broadcast now, as during a takeover, must still get the events. */
    if (seat->wants_joined || !seat->mail.gateway)
        rw_buffer_append(&seat->mail.reliable, events->data, events->length);
    if (seat->mail.gateway && (!seat->wants_joined || p->snapshot_bytes > 0))
        send_state(p, player, rw_map_get(&p->sync->viewers, player->number));
}

static bool is_served(const rw_seat *seat) {
    return seat->mail.gateway && !seat->wants_joined;
}

static void finish_seat(pass *p, rw_player *player) {
    rw_seat *seat = &player->seat;
    if (!is_served(seat))
        return;
    seat->mail.reliable.length = seat->mail.answered.count = 0;
    if (!p->scene->pack->terrain)
        return;
    viewer *v = rw_map_get(&p->sync->viewers, player->number);
    rw_window_follow(&v->window, p->scene, viewpoint(p->scene, seat));
    v->groundless = rw_window_lacks_centre(&v->window);
}

/* The start moves round, so that no seat is always last in line for the budget. */
static void send_terrain(pass *p, bool groundless) {
    size_t count = p->players->seated.count;
    for (size_t i = 0; i < count; i++) {
        rw_player *player = p->players->seated.items[(i + p->scene->tick) % count];
        viewer *v = rw_map_get(&p->sync->viewers, player->number);
        if (is_served(&player->seat) && v->groundless == groundless)
            rw_window_send(&v->window, p->scene, &player->seat, &p->chunk_bytes);
    }
}

static rw_bytes compose_broadcast(const pass *p) {
    rw_buffer *roster = &p->players->roster;
    if (p->players->status_changed) {
        RwClient__ServerFrame frame = RW_CLIENT__SERVER_FRAME__INIT;
        frame.status = describe_status(p);
        rw_wire_append(roster, &frame.base);
    }
    rw_buffer_append(roster, p->players->events.data, p->players->events.length);
    return rw_buffer_bytes(roster);
}

void rw_sync_flush(rw_sync *sync, rw_players *players, int64_t next_flush_us) {
    rw_scene *scene = players->scene;
    pass p = {sync,
              players,
              scene,
              {scene, next_flush_us},
              .hashing = scene->time_ms >= sync->next_hash_ms,
              .snapshot_bytes = SNAPSHOT_BYTES,
              .chunk_bytes = CHUNK_BYTES};
    if (p.hashing)
        sync->next_hash_ms = scene->time_ms + HASH_EVERY_MS;
    p.output.broadcast = compose_broadcast(&p);
    rw_baseline_advance(&sync->baseline, scene);
    gather_viewers(&p);
    RW_EACH (mail, players->farewells)
        rw_output_add(&p.output, mail, (rw_bytes){0})->ended = true;
    RW_EACH (player, players->seated)
        serve_seat(&p, *player);
    rw_output_send(&p.output, players);
    RW_EACH (player, players->seated)
        finish_seat(&p, *player);
    if (scene->pack->terrain) {
        send_terrain(&p, true);
        send_terrain(&p, false);
    }
    if (p.shared_ready)
        swap(&sync->shared, &sync->next_shared);
    sync->baseline.tick = scene->tick;
}
