/* Damaged checkpoints are refused or run. None brings the process down. */
#include "games.h"

#include "base/random.h"
#include "wire/wire.h"

#include <math.h>

static rw_arena arena;

/* Leaves something in every section of the rig's checkpoint, and returns a copy of it. */
static rw_bytes fill_a_room(void) {
    start_game("teams: [red, blue], interest: 30");
    client *c = client_join("ann");
    client_drop(client_join("bob"));
    rig.silent[RW_SERVICE_EVENT_ROUTER] = rig.silent[RW_SERVICE_SPAWN_POOL] = true;
    const char *prefabs[] = {"tower", "rock", "drone", "animal", "box", "box", "box", "box"};
    for (int i = 0; i < 8; i++)
        spawn(prefabs[i], i, 2);
    SEND(c, "fire");
    SEND(c, "every", INT(30));
    SEND(c, "utc", TEXT("utc"), INT(600));
    rig_run(500);
    SEND_DURABLE(c, "count", 1);
    rig_flush(1);
    rig.silent[RW_SERVICE_EVENT_ROUTER] = rig.silent[RW_SERVICE_SPAWN_POOL] = false;
    const rw_buffer *saved = &rig.redis.checkpoint;
    return (rw_bytes){rw_arena_copy(&arena, saved->data, saved->length), saved->length};
}

static RwClient__ErrorCode adopt(rw_bytes checkpoint) {
    rig_restart(0);
    rig.redis.quarantined = false;
    rig.redis.checkpoint.length = 0;
    rw_buffer_append(&rig.redis.checkpoint, checkpoint.data, checkpoint.length);
    return client_enter(client_new("cy"));
}

TEST(a_damaged_checkpoint_is_kept_in_quarantine) {
    rw_bytes whole = fill_a_room();
    ck_assert_int_eq(adopt((rw_bytes){whole.data, whole.length / 2}), ERROR_CODE(QUARANTINED));
    ck_assert_uint_eq(rig.redis.checkpoint.length, whole.length / 2);
    ck_assert_int_eq(adopt(whole), 0);
    rig_stop();
}

TEST(counters_and_places_that_would_break_a_running_room_are_refused) {
    rw_bytes whole = fill_a_room();
    for (int damage = 0; damage < 9; damage++) {
        RwStore__Checkpoint *saved =
            rw_wire_decode(&rw_store__checkpoint__descriptor, whole, &arena);
        if (damage == 0)
            saved->jobs->last_id = UINT64_MAX;
        if (damage == 1)
            saved->players->last_number = UINT32_MAX;
        if (damage == 2)
            saved->world->entities[0]->id = (uint64_t)(rig.redis.epoch + 1) << 32 | 1;
        if (damage == 3)
            saved->wiring->signals[0]->position->x = NAN;
        if (damage == 4)
            saved->tick = UINT64_MAX;
        if (damage == 5)
            saved->world->entities[0]->id = 5;
        if (damage == 6)
            saved->world->entities[0]->owner = saved->players->last_number + 1;
        if (damage == 7)
            saved->jobs->jobs[0]->player = saved->players->last_number + 1;
        if (damage == 8)
            saved->players->players[0]->seat->entity = UINT64_MAX;
        ck_assert_msg(adopt(rw_wire_encode(&saved->base, &arena)) == ERROR_CODE(QUARANTINED),
                      "damage %d was accepted", damage);
    }
    rig_stop();
}

TEST(a_seat_that_names_the_wrong_job_is_still_given_up_and_spares_that_job) {
    start_game("seat_grace: 3s");
    client *ann = client_join("ann");
    SEND(ann, "utc", TEXT("utc"), INT(HOUR_MS));
    client_drop(ann);
    rig_run(1500);
    RwStore__Checkpoint *saved = rw_wire_decode(&rw_store__checkpoint__descriptor,
                                                rw_buffer_bytes(&rig.redis.checkpoint), &arena);
    const rw_job *job = rw_jobs_named(&rig_hosted()->room->scene, "utc");
    ck_assert(job && saved->players->players[0]->seat->away);
    saved->players->players[0]->seat->grace_job = job->id;
    for (size_t i = 0; i < saved->jobs->n_jobs; i++)
        if (saved->jobs->jobs[i]->kind == RW_STORE__JOB_KIND__JOB_KIND_SEAT)
            saved->jobs->jobs[i] = saved->jobs->jobs[--saved->jobs->n_jobs];
    ck_assert_int_eq(adopt(rw_wire_encode(&saved->base, &arena)), 0);
    rig_run(3500);
    ck_assert_ptr_null(rw_players_seated(&rig_hosted()->room->players, 1));
    ck_assert_ptr_nonnull(rw_jobs_named(&rig_hosted()->room->scene, "utc"));
    rig_stop();
}

/* Beside the rig's own room. Whatever loads must run, and must load again from what it saves. */
static bool try_running(rw_bytes checkpoint) {
    const rw_hosted *hosted = rig_hosted();
    rw_env *env = &rig.host->env;
    rw_room_def def = {env,
                       "test/b",
                       9,
                       hosted->pack,
                       hosted->room->scene.kind,
                       hosted->spec,
                       hosted->invite,
                       env->port->now_us};
    const char *problem = NULL;
    rw_room *room = rw_room_restore(&def, checkpoint, &problem);
    bool loaded = room != NULL;
    for (int64_t flush = 1; room && flush <= 3; flush++) {
        size_t cursor = 0;
        for (const rw_job *job; (job = rw_map_next(&room->scene.jobs.by_id, &cursor));) {
            rw_call_cancel(env->calls, &((rw_job *)job)->call);
            if (rw_jobs_remaining_ms(&room->scene, job) <= 5000)
                rw_queue_push(&room->scene.queue,
                              (rw_arrival){RW_ARRIVAL_JOB, .a = job->id, .b = job->order});
        }
        rw_room_flush(room, def.start_us + flush * 5 * RW_SECOND);
    }
    if (room) {
        def.epoch++;
        rw_room *again = rw_room_restore(&def, rw_room_save(room, false), &problem);
        ck_assert_msg(again, "%s", problem);
        rw_room_destroy(&again);
    }
    rw_room_destroy(&room);
    rw_arena_reset(&env->scratch);
    rig.fake->sent.count = 0;
    rw_arena_reset(&rig.fake->arena);
    return loaded;
}

TEST(truncated_and_mutated_checkpoints_never_crash) {
    rw_bytes whole = fill_a_room();
    for (size_t length = 1; length < whole.length; length++)
        ck_assert(!try_running((rw_bytes){whole.data, length}));
    uint64_t seed = 1;
    size_t loaded = 0;
    for (int round = 0; round < 4000; round++) {
        uint8_t *bytes = rw_arena_copy(&arena, whole.data, whole.length);
        for (int hits = round % 3; hits >= 0; hits--) {
            uint64_t draw = rw_random(&seed);
            bytes[draw % whole.length] ^= (uint8_t)(round % 2 ? draw >> 56 : 1U << (draw >> 61));
        }
        loaded += try_running((rw_bytes){bytes, whole.length});
    }
    ck_assert_uint_gt(loaded, 100);
    rig_stop();
}

TEST(a_number_that_overflows_does_not_spoil_the_checkpoint) {
    start_game("");
    client *c = client_join("ann");
    set_property(spawn("rock", 0, 0), "hp", RW_FLOAT_VALUE(INFINITY));
    rig_run(1500);
    rig_restart(0);
    client_rejoin(c);
    ck_assert_uint_eq(c->state->entity_count, 4);
    rig_stop();
}
