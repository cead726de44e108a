#include "games.h"
#include "links/chunks.h"

#include "base/log.h"
#include "base/random.h"

enum {
    CLIENTS = 4
};

static const char *const accounts[CLIENTS] = {"ann", "bob", "cy", "di"};

static void change_the_world(uint64_t *seed) {
    static const char *const prefabs[] = {"box", "box", "rock", "arrow"};
    rw_scene *scene = rig_scene();
    rw_world *world = &scene->world;
    const rw_entity *entity = world->slots.items[rw_random(seed) % world->slots.count];
    rw_vec3 at = {rw_random_between(seed, -60, 60), 1, rw_random_between(seed, -60, 60)};
    uint64_t draw = rw_random(seed);
    uint64_t choice = rw_random(seed) % 8;
    if (choice == 0) {
        uint32_t owner = (uint32_t)((draw >> 8) % (rig_hosted()->room->players.last_number + 1));
        entity = rw_pools_acquire(scene, rig_prefab(prefabs[draw % 4]), owner, 0);
        if (entity)
            rw_pools_activate(scene, entity);
    } else if (!entity->id) {
        return;
    } else if (choice <= 2 && entity->prefab != rig_prefab("player")) {
        rw_pools_release(scene, entity);
    } else if (choice <= 4) {
        rw_world_move(world, entity, at);
    } else if (choice == 5) {
        rw_world_turn(world, entity, at.x, at.z);
    } else {
        uint32_t property = (uint32_t)((draw >> 8) % entity->prefab->properties.count);
        bool text = entity->prefab->properties.items[property].type == RW_TYPE_TEXT;
        rw_world_set(world, entity, property,
                     text ? RW_TEXT_VALUE(draw % 2 ? accounts[draw / 2 % CLIENTS] : "")
                          : RW_INT_VALUE((int64_t)(draw % 11)));
    }
}

static void change_the_players(client **clients, uint64_t *seed) {
    size_t who = rw_random(seed) % CLIENTS;
    uint64_t choice = rw_random(seed) % 30;
    if (choice == 0) {
        rig_restart(100);
        for (size_t i = 0; i < CLIENTS; i++)
            client_rejoin(clients[i]);
    } else if (choice <= 3) {
        (choice == 1 ? client_leave : client_drop)(clients[who]);
        clients[who] = client_new(accounts[who]);
        clients[who]->attach.spectator = who == 0;
        ck_assert_int_eq(client_enter(clients[who]), 0);
    } else if (choice <= 6) {
        client_resync(clients[who]);
    } else if (choice == 7) {
        rig.silent[RW_SERVICE_SPAWN_POOL] ^= true;
    } else {
        client_input(clients[who], (float)(choice % 3) - 1, 1);
    }
}

static void expect_each_slot_in_one_place(void) {
    const rw_scene *scene = rig_scene();
    size_t listed = scene->world.unreserved.count + scene->world.by_id.count;
    RW_EACH (prefab, scene->pack->prefabs) {
        RW_EACH (slot, scene->pools.by_prefab[prefab->index].free) {
            const rw_entity *entity = scene->world.slots.items[*slot];
            if (entity->id || entity->prefab != prefab)
                ck_abort_msg("slot %u is free and taken", *slot);
            listed++;
        }
    }
    ck_assert_uint_eq(listed, scene->world.slots.count);
}

TEST(replicas_keep_the_rooms_hash_whatever_happens) {
    static const char *const rooms[] = {"spectators: 1", "spectators: 1, interest: 30",
                                        "spectators: 1, interest: 20, precision: 0.1, tick: 25ms"};
    for (uint64_t run = 0; run < 6; run++) {
        uint64_t seed = run;
        start_game(rooms[run % 3]);
        client *clients[CLIENTS];
        for (size_t i = 0; i < CLIENTS; i++)
            clients[i] = client_join(accounts[i]);
        for (int round = 0; round < 300; round++) {
            for (int change = 0; change < 12; change++)
                change_the_world(&seed);
            change_the_players(clients, &seed);
            rig_hosted()->room->sync.next_hash_ms = 0;
            uint64_t checks = clients[1]->state->hash_checks;
            rig_flush(1);
            ck_assert_uint_eq(clients[1]->state->hash_checks, checks + 1);
            expect_each_slot_in_one_place();
        }
        rig_stop();
    }
}

TEST(private_properties_reach_no_other_sessions_bytes) {
    for (int shared = 0; shared <= 1; shared++) {
        start_game(shared ? "spectators: 1" : "spectators: 1, interest: 50");
        client *owner = client_join("ann");
        client *others[] = {client_join("bob"), client_new("cy")};
        set_property(client_entity(owner), "said", RW_TEXT_VALUE("for all"));
        set_property(client_entity(owner), "secret", RW_TEXT_VALUE("for the owner"));
        set_property(client_entity(owner), "hidden", RW_TEXT_VALUE("for the server"));
        rig_flush(1);
        others[1]->attach.spectator = true;
        client_resync(owner);
        client_resync(others[0]);
        client_enter(others[1]);
        ck_assert(client_heard(owner, "for the owner") && !client_heard(owner, "for the server"));
        for (int i = 0; i < 2; i++)
            ck_assert(client_heard(others[i], "for all") && !client_heard(others[i], "for the"));
        rig_stop();
    }
}

TEST(an_entity_comes_into_view_at_the_radius_and_goes_a_little_beyond) {
    start_game("interest: 50");
    const client *c = client_join("ann");
    const rw_entity *rock = spawn("rock", 0, 0);
    const double distances[] = {51, 50, 54, 56};
    for (int i = 0; i < 4; i++) {
        rw_world_move(&rig_scene()->world, rock, (rw_vec3){distances[i], 0, 0});
        rig_flush(1);
        ck_assert_int_eq(rw_replica_by_id(c->replica, rock->id) != NULL, i == 1 || i == 2);
    }
    ck_assert_ptr_null(strchr((const char *)c->story.data, '-'));
    rig_stop();
}

static size_t chunks_pending(void) {
    return rw_chunks_levels(rig.host->env.chunks).pending;
}

static size_t chunks_loaded(const client *c) {
    size_t count = 0;
    for (size_t i = 0; i < c->state->window_count; i++)
        count += rw_replica_chunk_at(c->replica, i)->loaded;
    return count;
}

TEST(players_who_want_the_same_pending_chunks_share_one_request) {
    start_game("");
    rig.silent[RW_SERVICE_TERRAIN_GEN] = true;
    const client *first = client_join("ann");
    const client *second = client_join("bob");
    ck_assert_uint_eq(chunks_pending(), 9);
    rig.silent[RW_SERVICE_TERRAIN_GEN] = false;
    rig_flush(6);
    ck_assert(chunks_loaded(first) == 9 && chunks_loaded(second) == 9);
    ck_assert_uint_eq(rig.host->env.counts.chunks_sent, 18);
    ck_assert_mem_eq(rw_replica_chunk_by_place(second->replica, -1, 1)->data.data, "-1,1", 4);
    rig_stop();
}

TEST(moving_on_or_leaving_drops_queued_chunks_and_near_ones_go_first) {
    start_game("");
    rig.silent[RW_SERVICE_TERRAIN_GEN] = true;
    client *c = client_join("ann");
    rw_world_move(&rig_scene()->world, client_entity(c), (rw_vec3){-600, 0, 0});
    rig_flush(1);
    ck_assert_uint_eq(chunks_pending(), 9);
    rig.silent[RW_SERVICE_TERRAIN_GEN] = false;
    rig_flush(1);
    ck_assert_uint_eq(chunks_loaded(c), 2);
    ck_assert_ptr_nonnull(rw_replica_chunk_by_place(c->replica, -10, 0));

    rig.silent[RW_SERVICE_TERRAIN_GEN] = true;
    rw_world_move(&rig_scene()->world, client_entity(c), (rw_vec3){-570, 0, 0});
    rig_flush(1);
    ck_assert_uint_eq(chunks_pending(), 3);
    client_leave(c);
    rig_flush(1);
    ck_assert_uint_eq(rig_calls_to(RW_SERVICE_TERRAIN_GEN), 0);
    rig_stop();
}

/* The chunks of this game are 64 m wide. */
static void stand(const client *c, double x, double z, int flushes) {
    rw_world_move(&rig_scene()->world, client_entity(c), (rw_vec3){x, 0, z});
    rig_flush(flushes);
}

static bool is_centred(const client *c, int64_t x, int64_t z) {
    const rw_replica_chunk *first = rw_replica_chunk_at(c->replica, 0);
    return first->x == x && first->z == z && c->state->window_count == 9;
}

TEST(weaving_along_a_border_sends_each_chunk_once) {
    start_game("");
    const client *c = client_join("ann");
    stand(c, -63, -1, 10);
    uint64_t sent = rig.host->env.counts.chunks_sent;
    for (int step = 0; step < 40; step++) {
        stand(c, step % 2 ? -60 : -68, -1 - 4 * step, 5);
        ck_assert(is_centred(c, -2, -1 - step / 16));
    }
    /* One column, and then two rows. */
    ck_assert_uint_eq(rig.host->env.counts.chunks_sent - sent, 9);
    rig_stop();
}

TEST(the_window_steps_back_for_a_player_who_goes_deep_or_stays) {
    start_game("");
    const client *c = client_join("ann");
    stand(c, -1, 1, 1);
    ck_assert(is_centred(c, -1, 0));
    stand(c, 15, 1, 1);
    ck_assert(is_centred(c, -1, 0));
    stand(c, 17, 1, 1);
    ck_assert(is_centred(c, 0, 0));
    stand(c, -1, 1, 1);
    rig_run(2800);
    ck_assert(is_centred(c, 0, 0));
    rig_run(300);
    ck_assert(is_centred(c, -1, 0));
    rig_stop();
}

TEST(without_a_worker_the_room_flushes_and_terrain_comes_when_one_does) {
    start_game("");
    rw_member worker = fake_port_leave(rig.fake, PEER_OF(RW_SERVICE_TERRAIN_GEN));
    rw_room_core.peer(rig.host, &worker, RW_PEER_LEFT);
    const client *c = client_join("ann");
    stand(c, -1000, -1000, 200);
    ck_assert(is_centred(c, -16, -16) && chunks_loaded(c) == 0 && chunks_pending() == 9);
    fake_port_join(rig.fake, worker.id, worker.service);
    rw_room_core.peer(rig.host, &worker, RW_PEER_JOINED);
    rig_flush(6);
    ck_assert_uint_eq(chunks_loaded(c), 9);
    rig_stop();
}

TEST(terrain_waits_for_a_slow_client_and_holds_few_chunks_meanwhile) {
    const uint64_t ahead = 2 << 20;
    rig_start("format: 1\nname: test\nterrain: {seed: 1, window_radius: 3, chunks_per_flush: 1}\n"
              "prefabs: {p: {}}\nrooms: {r: {player: {prefab: p}}}\n",
              NULL);
    rig.chunk_bytes = 100000;
    client *c = client_join("ann");
    rig_flush(60);
    ck_assert_uint_eq(chunks_loaded(c), 21);

    client_confirm(c, c->bulk_mark + 1); /* which it was never sent */
    client_confirm(c, c->bulk_mark - ahead);
    rig_flush(5);
    ck_assert_uint_eq(chunks_loaded(c), 21);
    client_confirm(c, c->bulk_mark - ahead + 1);
    rig_flush(5);
    ck_assert_uint_eq(chunks_loaded(c), 22);
    for (int i = 0; i < 40; i++) {
        client_confirm(c, c->bulk_mark);
        rig_flush(1);
    }
    ck_assert(chunks_loaded(c) == 49 && rig.host->env.counts.chunks_sent == 49);

    /* A Joined forgives what was never confirmed. */
    for (uint64_t i = 1; i <= 2; i++) {
        client_rejoin(c);
        rig_flush(60);
        ck_assert_uint_eq(rig.host->env.counts.chunks_sent, 49 + 21 * i);
    }
    rig.silent[RW_SERVICE_TERRAIN_GEN] = true;
    stand(c, 5000, 5000, 2);
    ck_assert_uint_eq(chunks_pending(), 8);
    rig_stop();
}

TEST(a_flush_sends_chunks_until_they_pass_1_mib) {
    for (size_t less = 0; less <= 1; less++) {
        start_game("");
        rig.chunk_bytes = (1 << 20) - less;
        rig.silent[RW_SERVICE_TERRAIN_GEN] = true;
        client_join("ann");
        rig.silent[RW_SERVICE_TERRAIN_GEN] = false;
        rig_flush(1);
        ck_assert_uint_eq(rig.host->env.counts.chunks_sent, 1 + less);
        rig_stop();
    }
}

/* A room whose snapshot has so many texts of 16 KiB. */
static void start_wordy(int texts) {
    static char text[(16 << 10) + 1];
    memset(text, 'x', sizeof text - 1);
    rw_buffer game = {0};
    rw_buffer_format(&game,
                     "format: 1\nname: test\nprefabs: {sign: {properties: {words: text}}}\n"
                     "rooms: {r: {objects: [{prefab: sign, count: %d}]}}\n",
                     texts);
    rig_start((const char *)game.data, NULL);
    rw_buffer_free(&game);
    client *first = client_join("first");
    client_drop(first);
    rig_flush(1);
    rig.held = &rw_script_room_checkpoint;
    RW_EACH (entity, rig_scene()->world.slots)
        if ((*entity)->id)
            rw_world_set(&rig_scene()->world, *entity, 0, RW_TEXT_VALUE(text));
    rig_flush(1);
}

TEST(a_flush_sends_snapshots_until_they_pass_2_mib) {
    for (int texts = 127; texts <= 128; texts++) {
        start_wordy(texts);
        client *first = client_new("ann"), *second = client_new("bob");
        client_attach(first);
        client_attach(second);
        rig_flush(1);
        ck_assert(first->state->synced && second->state->synced == (texts == 127));
        rig_flush(1);
        ck_assert(second->state->synced);
        rig_stop();
    }
}

static int too_large_records;

static bool count_too_large(rw_log_sink *sink, rw_log_level level, const char *event,
                            const char *room) {
    too_large_records += strcmp(event, "output_too_large") == 0;
    return false;
}

TEST(a_snapshot_past_16_mib_is_named_in_the_log) {
    for (int texts = 1020; texts <= 1024; texts += 4) {
        start_wordy(texts);
        rw_log_open("room", 1, RW_WARN);
        rw_log_divert(&(rw_log_sink){.admit = count_too_large});
        client *c = client_new("ann");
        client_attach(c);
        rig_flush(1);
        rw_log_divert(NULL);
        ck_assert(c->state->synced == (texts == 1020) && too_large_records == (texts == 1024));
        rig_stop();
    }
}
