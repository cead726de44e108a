#include "saved.h"

#include "base/assert.h"
#include "base/dict.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/vec.h"
#include "deeds.h"
#include "grants.h"
#include "roomwire/store/v1/graph.pb-c.h"
#include "store/scripts.h"
#include "versions.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char name[ROOM_NAME_BYTES];
    /* From the latest claim. The owner is NULL once it has let the room go. */
    uint64_t epoch;
    const sim_process *claimant, *owner;
    bool asleep, quarantined;

    /* From the latest checkpoint. The hash is 0 if there is none. */
    uint64_t hash, tick;
    int64_t number, time_ms;
    const rw_pack *pack;
    RW_VEC(char *) journal;
    int64_t beats, beat_due_ms;
    bool entities_wait;
} saved_room;

static rw_dict rooms;
static rw_map entities, results; /* sets */
static uint64_t last_epoch;
static rw_arena arena;

const char *saved_room_name(const char *id) {
    return id + strlen(GAME "/");
}

static const char *text_of(rw_bytes bytes) {
    return rw_arena_copy(&arena, bytes.data, bytes.length);
}

static int64_t number_of(rw_bytes bytes) {
    return strtoll(text_of(bytes), NULL, 10);
}

static bool has_lease(const sim_process *process) {
    char id[RW_PEER_TEXT_BYTES];
    return sim_redis("HEXISTS", "rw:members", rw_peer_format(process->id, id), NULL)->integer;
}

static void claimed(const char *name, const sim_process *caller, const rw_reply *reply) {
    uint64_t epoch = (uint64_t)rw_reply_at(reply, 1)->integer;
    rw_bytes checkpoint = rw_reply_at(reply, 5)->text;
    uint64_t hash = checkpoint.length ? rw_bytes_hash(checkpoint) : 0;
    saved_room *room = rw_dict_get(&rooms, name);
    if (!room) {
        room = RW_NEW(saved_room);
        snprintf(room->name, sizeof room->name, "%s", name);
        rw_dict_put(&rooms, name, room);
    }
    sim_trace("%s claims %s in epoch %" PRIu64, caller->name, name, epoch);
    if (epoch <= last_epoch)
        sim_fail("one-writer", "%s got the epoch %" PRIu64 " again", name, epoch);
    if (hash != room->hash)
        sim_fail("one-writer", "%s was not given the last checkpoint of %s", caller->name, name);
    bool taken = room->owner && room->owner != caller;
    if (taken && has_lease(room->owner))
        sim_fail("one-writer", "%s took %s from %s, which has a lease", caller->name, name,
                 room->owner->name);
    sim_count("rooms taken over", taken);
    sim_count("rooms woken", room->asleep);
    room->epoch = last_epoch = epoch;
    room->claimant = room->owner = caller;
    room->number = 0;
    room->asleep = room->quarantined = false;
}

static saved_room *check_writer(const char *name, const sim_process *caller, rw_bytes epoch) {
    saved_room *room = rw_dict_get(&rooms, name);
    if (!room || room->claimant != caller || room->epoch != (uint64_t)number_of(epoch))
        sim_fail("one-writer", "Redis let %s write %s in epoch %s, and the latest is %" PRIu64,
                 caller->name, name, text_of(epoch), room ? room->epoch : 0);
    return room;
}

/* NULL if it has its initial value. */
static const RwClient__Value *book_property(const RwStore__World *world, const char *name) {
    for (size_t e = 0; e < world->n_entities; e++) {
        const RwStore__Entity *entity = world->entities[e];
        for (size_t i = 0; i < entity->n_values && strcmp(entity->object, "book") == 0; i++)
            if (!strcmp(world->layouts[entity->layout]->properties[entity->properties[i]], name))
                return entity->values[i];
    }
    return NULL;
}

static int64_t book_number(const RwStore__World *world, const char *name) {
    const RwClient__Value *value = book_property(world, name);
    return value ? value->int_value : 0;
}

/* The saved journal only grows, and notes each move to another version once. */
static void read_journal(saved_room *room, const RwStore__Checkpoint *checkpoint) {
    const RwClient__Value *journal = book_property(checkpoint->world, "journal");
    size_t count = journal ? journal->list_value->n_items : 0;
    for (size_t i = 0; i < room->journal.count; i++)
        if (i >= count || !rw_bytes_equal(rw_wire_bytes(journal->list_value->items[i]->text_value),
                                          rw_bytes_of_text(room->journal.items[i])))
            sim_fail("durable-once", "%s has lost \"%s\", which was saved", room->name,
                     room->journal.items[i]);
    const rw_pack *pack = versions_find(checkpoint->pack);
    size_t migrations = 0;
    for (size_t i = room->journal.count; i < count; i++) {
        rw_bytes bytes = rw_wire_bytes(journal->list_value->items[i]->text_value);
        char *line = rw_strndup(bytes.data, bytes.length);
        RW_PUSH(room->journal, line);
        sim_trace("%s has saved \"%s\"", room->name, line);
        if (strncmp(line, "migrated ", strlen("migrated ")) == 0)
            migrations++;
        else
            deeds_noted(room->name, line);
    }
    if (room->pack && migrations != (room->pack != pack))
        sim_fail("reload", "%s went from version %" PRId64 " to %" PRId64 " in %zu migrations",
                 room->name, room->pack->version, pack->version, migrations);
    sim_count("rooms migrated", migrations);
    room->pack = pack;
}

/* A repeating job keeps its phase, and may skip periods but never runs twice in one. */
static void check_beat(saved_room *room, const RwStore__Job *job, int64_t beats) {
    int64_t moved_ms = job->due_ms - room->beat_due_ms, ran = beats - room->beats;
    if (room->hash &&
        (moved_ms % job->period_ms || ran > moved_ms / job->period_ms || (moved_ms && ran < 1)))
        sim_fail("jobs", "the beat of %s moved by %" PRId64 " ms, and ran %" PRId64 " times",
                 room->name, moved_ms, ran);
    sim_count("repeating jobs run", (uint64_t)ran);
    room->beats = beats;
    room->beat_due_ms = job->due_ms;
}

static void check_jobs(saved_room *room, const RwStore__Checkpoint *checkpoint, deeds_owed owed) {
    size_t plants = 0, beats = 0;
    for (size_t i = 0; i < checkpoint->jobs->n_jobs; i++) {
        const RwStore__Job *job = checkpoint->jobs->jobs[i];
        if (strcmp(job->handler, "beat") == 0) {
            check_beat(room, job, book_number(checkpoint->world, "beats"));
            beats++;
        } else if (strcmp(job->handler, "ripen") == 0) {
            int64_t due_ms = 0;
            if (!deeds_plant_pending(room->name, job->arguments[0]->int_value, &due_ms))
                sim_fail("jobs", "%s has the job %s, which is not owed", room->name, job->name);
            if (job->due_ms != due_ms)
                sim_fail("jobs", "the deadline of %s in %s has moved by %" PRId64 " ms", job->name,
                         room->name, job->due_ms - due_ms);
            plants++;
        }
    }
    if (plants != owed.plants || beats != 1)
        sim_fail("jobs", "%s has jobs for %zu plants of %zu, and for %zu beats", room->name, plants,
                 owed.plants, beats);
}

static void check_signals(const saved_room *room, const RwStore__Checkpoint *checkpoint,
                          deeds_owed owed) {
    const RwStore__Wiring *wiring = checkpoint->wiring;
    size_t rung = 0, struck = 0, waits = 0;
    for (size_t i = 0; wiring && i < wiring->n_signals; i++) {
        rung += strcmp(wiring->signals[i]->output, "rung") == 0;
        struck += strcmp(wiring->signals[i]->output, "struck") == 0;
    }
    const RwStore__GraphState *state = wiring ? rw_wire_decode(&rw_store__graph_state__descriptor,
                                                               rw_wire_bytes(wiring->state), &arena)
                                              : NULL;
    for (size_t i = 0; state && i < state->n_instances; i++)
        waits += state->instances[i]->waits;
    size_t counted = (size_t)book_number(checkpoint->world, "counted");
    if (rung != owed.rings_unheard || waits != owed.rings_unechoed)
        sim_fail("signals", "%s has %zu signals of %zu, and %zu waits of %zu", room->name, rung,
                 owed.rings_unheard, waits, owed.rings_unechoed);
    if (counted + struck != owed.rings)
        sim_fail("signals", "%s has counted %zu rings of %zu, with %zu to come", room->name,
                 counted, owed.rings, struck);
    sim_count("signals saved on their way", rung);
}

static uint64_t result_key(const char *room, int64_t result) {
    return rw_bytes_hash(rw_bytes_of_text(room)) + (uint64_t)result;
}

static void read_checkpoint(saved_room *room, const RwStore__Checkpoint *checkpoint) {
    if (checkpoint->tick < room->tick || checkpoint->time_ms < room->time_ms)
        sim_fail("one-writer", "the saved time of %s has gone back", room->name);
    room->tick = checkpoint->tick;
    room->time_ms = checkpoint->time_ms;
    room->entities_wait = false;
    for (size_t i = 0; i < checkpoint->world->n_entities; i++) {
        rw_map_put(&entities, checkpoint->world->entities[i]->id, &entities);
        room->entities_wait |= checkpoint->world->entities[i]->inactive;
    }
    read_journal(room, checkpoint);
    /* A finished room runs no hook, so it notes nothing more. */
    if (checkpoint->players->finished) {
        rw_map_put(&results, result_key(room->name, checkpoint->players->result->int_value),
                   &results);
        return;
    }
    deeds_owed owed = deeds_owed_by(room->name);
    check_jobs(room, checkpoint, owed);
    check_signals(room, checkpoint, owed);
}

static void written(const char *name, const sim_process *caller, const rw_bytes *arguments) {
    saved_room *room = check_writer(name, caller, arguments[1]);
    int64_t number = number_of(arguments[2]);
    if (number < room->number)
        sim_fail("one-writer", "checkpoint %" PRId64 " of %s replaced a later one", number, name);
    room->number = number;
    const RwStore__Checkpoint *checkpoint =
        rw_wire_decode(&rw_store__checkpoint__descriptor, arguments[5], &arena);
    RW_ASSERT(checkpoint);
    read_checkpoint(room, checkpoint);
    room->hash = rw_bytes_hash(arguments[5]);
    const char *then = text_of(arguments[3]);
    room->asleep = strcmp(then, "sleep") == 0;
    if (strcmp(then, "run") != 0)
        room->owner = NULL;
    grants_check(name, checkpoint);
    sim_count("checkpoints checked", 1);
    sim_count("rooms handed over", strcmp(then, "hand_over") == 0);
}

static void free_room(saved_room *room) {
    RW_EACH (line, room->journal)
        free(*line);
    RW_FREE(room->journal);
    free(rw_dict_remove(&rooms, room->name));
}

static void closed(const char *name, const sim_process *caller, const rw_bytes *arguments) {
    if (!rw_dict_get(&rooms, name))
        return;
    saved_room *room = check_writer(name, caller, arguments[1]);
    if (arguments[2].length)
        sim_fail("checkpoint", "%s is in quarantine: %s", name, text_of(arguments[2]));
    if (strncmp(name, "farm-", strlen("farm-")) == 0)
        sim_fail("durable-once", "%s is persistent, and has ended", name);
    sim_trace("%s has ended", name);
    deeds_room_ended(name);
    grants_check_none(name);
    sim_count("rooms ended", 1);
    free_room(room);
}

/* The faults may kill four of a room's adopters in a row. */
static void quarantined(const char *name) {
    saved_room *room = rw_dict_get(&rooms, name);
    room->quarantined = true;
    room->epoch = 0;
    room->claimant = room->owner = NULL;
}

void saved_script_ran(const sim_process *caller, const rw_script *script, const rw_bytes *arguments,
                      const rw_reply *reply) {
    bool claim = script == &rw_script_room_claim, write = script == &rw_script_room_checkpoint;
    bool close = script == &rw_script_room_close, grant = script == &rw_script_pool_grant;
    if (!claim && !write && !close && !grant)
        return;
    rw_arena_reset(&arena);
    const char *name = saved_room_name(text_of(arguments[0]));
    const char *outcome = rw_reply_text(claim ? rw_reply_at(reply, 0) : reply);
    if (grant)
        grants_check(name, NULL);
    else if (strcmp(outcome, "claimed") == 0)
        claimed(name, caller, reply);
    else if (strcmp(outcome, "quarantined") == 0)
        quarantined(name);
    else if (strcmp(outcome, "saved") == 0)
        written(name, caller, arguments);
    else if (strcmp(outcome, "closed") == 0)
        closed(name, caller, arguments);
    else if (strcmp(outcome, "fenced") == 0)
        sim_count("writes fenced", 1);
}

uint64_t saved_epoch(const char *room) {
    const saved_room *saved = rw_dict_get(&rooms, room);
    return saved ? saved->epoch : 0;
}

bool saved_finished(const char *room, int64_t result) {
    return rw_map_get(&results, result_key(room, result));
}

bool saved_entity(uint64_t id) {
    return rw_map_get(&entities, id);
}

const char *saved_quarantined(void) {
    rw_dict cursor = rooms;
    for (const saved_room *room; (room = rw_dict_next(&cursor));)
        if (room->quarantined)
            return room->name;
    return NULL;
}

const char *saved_awaited(bool at_rest) {
    rw_dict cursor = rooms;
    for (const saved_room *room; (room = rw_dict_next(&cursor));) {
        const char *awaited = deeds_awaited(room->name, room->asleep);
        if (awaited)
            return awaited;
        if (!room->asleep && room->entities_wait)
            return rw_arena_format(&arena, "slots for the entities that wait in %s", room->name);
        if (!room->asleep && at_rest)
            return rw_arena_format(&arena, "%s to sleep or end", room->name);
    }
    return NULL;
}

void saved_free(void) {
    rw_dict cursor = rooms;
    for (saved_room *room; (room = rw_dict_next(&cursor));)
        free_room(room);
    rw_dict_free(&rooms);
    rw_map_free(&entities);
    rw_map_free(&results);
    rw_arena_free(&arena);
}
