/* What the rig's room records is replayed. */
#include "games.h"

#include "base/assert.h"
#include "pack/fixture.h"
#include "replay/replay.h"
#include "roomwire/store/v1/pack.pb-c.h"
#include "store/recording.h"
#include "wire/wire.h"

#define BANK(properties, room)                                                                     \
    HEAD "webhooks: {done: 'http://receiver.invalid/'}\n"                                          \
         "prefabs:\n"                                                                              \
         "  hero: {}\n"                                                                            \
         "  spark: {pool: {prewarm: 1}}\n"                                                         \
         "  bank: {properties: {gold: int, wave: float" properties "}}\n"                          \
         "rooms: {r: {player: hero, record: true, record_mib: 1, flush: 100ms, script: rules,\n"   \
         "  objects: [{name: bank, prefab: bank}], jobs: {pay: {}},\n"                             \
         "  commands: {earn: {durable: true}, say: {args: {words: text}}}" room "}}\n"

#define RULES(pay)                                                                                 \
    "local function bank() return room.object('bank') end\n"                                       \
    "return {\n"                                                                                   \
    "  tick = function() bank().wave = math.sin(bank().wave + math.random()) end,\n"               \
    "  commands = {say = function() end, earn = function()\n"                                      \
    "    room.spawn('spark') room.webhook('done', {}) room.schedule('pay', {after = '300ms'}) "    \
    "end},\n"                                                                                      \
    "  jobs = {pay = function() bank().gold = bank().gold + " pay " end},\n"                       \
    "}\n"

enum {
    PARTS_MAX = 8
};

static rw_arena arena;
static rw_buffer parts[PARTS_MAX]; /* by epoch, as Redis would have them */
static enum {
    REDIS_WRITES,
    REDIS_LOSES_REPLIES,
    REDIS_FORGETS
} redis_mood;

static rw_bytes scripted(const char *game, const char *script) {
    RwStore__Pack *pack =
        rw_wire_decode(&rw_store__pack__descriptor, bundle_of(game, script), &arena);
    pack->files[1]->path = "scripts/rules.lua";
    return rw_wire_encode(&pack->base, &arena);
}

static void serve_writes(void) {
    for (const fake_stored *write; (write = fake_port_find(rig.fake, rig.held));) {
        rw_buffer *part = &parts[strtoul((const char *)write->arguments[1].data, NULL, 10)];
        size_t offset = strtoul((const char *)write->arguments[3].data, NULL, 10);
        ck_assert_uint_le(offset, part->length);
        part->length = offset;
        rw_buffer_append(part, write->arguments[4].data, write->arguments[4].length);
        const char *verdict = redis_mood == REDIS_FORGETS ? "dropped" : "written";
        fake_port_reply(rig.fake, rig.held,
                        redis_mood == REDIS_LOSES_REPLIES
                            ? FAKE_FAILED
                            : FAKE_ARRAY(FAKE_TEXT(verdict), FAKE_TEXT("1")));
    }
}

static void pass(int64_t ms) {
    for (; ms > 0; ms -= 50) {
        rig_run(50);
        serve_writes();
    }
}

static void allow_recording(void) {
    rig.host->settings.recordings_mib = rig.host->settings.recordings_hours = 1;
    rig.held = &rw_script_recording_write;
}

static client *start(rw_bytes bundle) {
    rig_start_bundle(bundle);
    allow_recording();
    return client_join("ann");
}

static void add_pack(RwStore__Recording *recording, const rw_pack *pack, rw_bytes bundle) {
    RwStore__RecordedPack *stored = recording->packs[recording->n_packs++];
    stored->hash = pack->hash;
    stored->bundle = rw_wire_field(bundle);
}

static rw_bytes fetch(void) {
    RwStore__Recording recording = RW_STORE__RECORDING__INIT;
    recording.room = RIG_ROOM;
    recording.parts = RW_ARENA_NEW(&arena, ProtobufCBinaryData, PARTS_MAX);
    for (size_t i = 0; i < PARTS_MAX; i++)
        if (parts[i].length)
            recording.parts[recording.n_parts++] = rw_wire_field(rw_buffer_bytes(&parts[i]));
    recording.packs =
        rw_wire_array(&rw_store__recorded_pack__descriptor, rig.earlier.count + 1, &arena);
    add_pack(&recording, rig.pack, rig.bundle);
    RW_EACH (version, rig.earlier)
        add_pack(&recording, version->pack, version->bundle);
    rw_buffer file = {0};
    rw_recording_seal(rw_wire_encode(&recording.base, &arena), &file);
    rw_bytes copy = {rw_arena_copy(&arena, file.data, file.length), file.length};
    rw_buffer_free(&file);
    return copy;
}

/* The report as compact JSON with ' for ", or else the problem. */
static const char *replay_file(rw_bytes file, rw_replay_def def) {
    const char *problem = NULL;
    json_t *report = rw_replay(file, &def, &arena, &problem);
    if (!report)
        return problem;
    char *dumped = json_dumps(report, JSON_COMPACT);
    char *text = rw_arena_format(&arena, "%s", dumped);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    free(dumped);
    json_decref(report);
    return text;
}

#define REPLAY(...) replay_file(fetch(), (rw_replay_def){__VA_ARGS__})
#define EXACT "'difference':null"

static void expect(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "%.1500s lacks %s", text, part);
}

static void stop(void) {
    rig_stop();
    for (size_t i = 0; i < PARTS_MAX; i++)
        rw_buffer_free(&parts[i]);
    rw_arena_free(&arena);
}

static void earn(client *c, uint64_t sequence) {
    SEND_DURABLE(c, "earn", sequence);
    pass(600);
}

TEST(a_room_replays_through_stalls_clock_steps_silence_a_kill_and_a_reload) {
    client *ann = start(scripted(BANK("", ""), RULES("1")));
    earn(ann, 1);
    fake_port_end_post(rig.fake, 0, 500);
    rig_stall(730);
    SEND_DURABLE(ann, "earn", 2);
    /* Some step falls between a job's being posted and the flush. */
    for (int i = 0; i < 70; i++) {
        rig.fake->port.utc_offset_us += (i % 2 ? -7 : 9) * RW_MS;
        rig_run(10);
    }
    rig.fake->port.skipped_us += RW_SECOND;
    rig.fake->port.utc_offset_us += RW_SECOND;
    rig.silent[RW_SERVICE_TIMER] = rig.silent[RW_SERVICE_SPAWN_POOL] = true;
    redis_mood = REDIS_LOSES_REPLIES;
    earn(ann, 3);
    rig.silent[RW_SERVICE_TIMER] = rig.silent[RW_SERVICE_SPAWN_POOL] = false;
    redis_mood = REDIS_WRITES;
    pass(1500);

    rig_restart(3000);
    allow_recording();
    pass(200);
    client_rejoin(ann);
    earn(ann, 4);
    rig_publish(scripted(BANK(", silver: int", ""), RULES("10")), false);
    pass(300);
    client_rejoin(ann);
    earn(ann, 5);
    pass(1100);

    ck_assert_int_eq(rig_value(rig_object("bank"), "gold").integer, 14);
    const char *report = REPLAY(0);
    expect(report, EXACT);
    expect(report, "'epoch':1,'began':'created'");
    expect(report, "'epoch':2,'began':'restored'");
    expect(report, "'epoch':3,'began':'migrated'");
    expect(REPLAY(.show = true, .tick = RW_REPLAY_LAST_TICK, .entity = "bank"), "'gold':14");
    expect(REPLAY(.epoch = 1, .show = true, .tick = RW_REPLAY_LAST_TICK), "'gold':3");
    expect(REPLAY(.epoch = 3, .game = rig.bundle), EXACT);
    expect(REPLAY(.epoch = 4), "it has no such epoch: it has ticks 0 to");
    stop();
}

TEST(a_changed_game_is_caught_at_the_very_tick_and_can_be_followed_past_it) {
    const char *rules = RULES("1");
    client *ann = start(scripted(BANK("", ""), rules));
    SEND_DURABLE(ann, "earn", 1);
    while (!rig_value(rig_object("bank"), "gold").integer)
        rig_flush(1);
    /* The job ran before the first of the flush's two ticks. */
    int64_t tick = (int64_t)rig_scene()->tick - 1;
    earn(ann, 2);
    earn(ann, 3);
    pass(1100);

    expect(REPLAY(.show = true, .tick = tick - 1), "'gold':0");
    expect(REPLAY(.show = true, .tick = tick), "'gold':1");
    rw_bytes generous = scripted(BANK("", ""), RULES("5"));
    const char *report = REPLAY(.game = generous);
    expect(report, rw_arena_format(&arena, "'tick':%d,'cause':'game','count':1", (int)tick));
    expect(report, "'what':'gold of bank bank'");
    expect(report, "'recorded':1,'replayed':5");
    expect(REPLAY(.game = generous, .show = true, .tick = RW_REPLAY_LAST_TICK), "'gold':15");
    expect(REPLAY(.game = scripted(BANK(", silver: int", ""), rules)), EXACT);
    expect(REPLAY(.game = scripted(BANK("", ", tick: 20ms"), rules)), "another tick or flush");
    expect(REPLAY(.game = scripted(BANK("", ""), RULES("1 math.random()"))), "the random numbers");
    stop();
}

#define WIRED(gate)                                                                                \
    bundle_of(HEAD                                                                                 \
              "prefabs: {lamp: {properties: {glow: float}}}\n"                                     \
              "rooms: {r: {record: true, graph: g, objects: [{name: lamp, prefab: lamp}]}}\n",     \
              "format: 1\nnodes: {wave: {kind: sine, ms: " gate "},\n"                             \
              "  out: {kind: set_property, name: lamp, property: glow}}\nwires: [wave.out -> "     \
              "out.in]\n")

TEST(a_replay_evaluates_the_graphs_and_so_sees_a_change_in_one) {
    start(WIRED("1000"));
    pass(300);
    rig.silent[RW_SERVICE_EVENT_ROUTER] = true;
    pass(300);
    rig.silent[RW_SERVICE_EVENT_ROUTER] = false;
    pass(1500);
    expect(REPLAY(0), EXACT);
    expect(REPLAY(.game = WIRED("700")), "glow of lamp lamp");
    stop();
}

TEST(state_that_no_recorded_input_explains_is_a_difference) {
    start(scripted(BANK("", ""), RULES("1")));
    pass(300);
    set_property(rig_object("bank"), "gold", RW_INT_VALUE(1));
    int tick = (int)rig_scene()->tick + 1;
    pass(1500);
    expect(REPLAY(0), rw_arena_format(&arena, "'tick':%d,'cause':'build'", tick));
    stop();
}

static void chatter(client *c, size_t kib) {
    char *words = memset(rw_arena_alloc(&arena, (8 << 10) + 1, 1), 'a', 8 << 10);
    for (size_t sent = 0; sent < kib; sent += 8) {
        SEND(c, "say", TEXT(words));
        rig_run(10);
    }
}

TEST(a_part_that_has_half_of_record_mib_gives_way_to_a_new_one) {
    client *ann = start(scripted(BANK("", ""), RULES("1")));
    chatter(ann, 480);
    pass(11000);
    ck_assert_uint_eq(rig_scene()->epoch, 1);
    chatter(ann, 32);
    pass(300);
    ck_assert_uint_eq(rig_scene()->epoch, 2);
    client_rejoin(ann);
    earn(ann, 1);
    pass(1100);
    ck_assert_uint_ge(parts[1].length, 512 << 10);
    expect(REPLAY(0), EXACT);
    expect(REPLAY(.show = true, .tick = RW_REPLAY_LAST_TICK), "'gold':1");
    stop();
}

TEST(a_flood_leaves_a_gap_and_never_more_than_record_mib) {
    client *ann = start(scripted(BANK("", ""), RULES("1")));
    chatter(ann, 1400);
    pass(3000);
    ck_assert_uint_eq(rig_scene()->epoch, 1);
    ck_assert_uint_gt(parts[1].length, 900 << 10);
    ck_assert_uint_le(parts[1].length, 1 << 20);
    pass(7000);
    ck_assert_uint_eq(rig_scene()->epoch, 2);
    expect(REPLAY(0), EXACT);
    stop();
}

TEST(a_room_runs_on_when_redis_has_dropped_its_recording) {
    client *ann = start(scripted(BANK("", ""), RULES("1")));
    redis_mood = REDIS_FORGETS;
    pass(1500);
    size_t bytes = parts[1].length;
    earn(ann, 1);
    pass(11000);
    ck_assert_uint_eq(parts[1].length, bytes);
    ck_assert_uint_eq(rig_scene()->epoch, 1);
    ck_assert_int_eq(client_last_reply(ann).outcome, OUTCOME(DONE));
    redis_mood = REDIS_WRITES;
    rig_stall(590 * 1000);
    pass(300);
    ck_assert_uint_gt(parts[2].length, 0);
    stop();
}

TEST(an_epoch_whose_checkpoint_is_over_a_quarter_of_record_mib_is_not_recorded) {
    client *ann = start(bundle_of(
        HEAD "prefabs: {p: {}}\nrooms: {r: {record: true, record_mib: 1, seat_grace: 1h,\n"
             "jobs: {j: {args: {words: text}}}, commands: {say: {args: {words: text}, do: "
             "[schedule: {job: j, after: 1h, with: {words: $words}}]}}}}\n",
        NULL));
    for (size_t epoch = 2; epoch <= 3; epoch++) {
        chatter(ann, epoch == 2 ? 248 : 8);
        pass(1100);
        rig_restart(100);
        allow_recording();
        pass(200);
        client_rejoin(ann);
        ck_assert_int_eq(rig.redis.checkpoint.length > 256 << 10, epoch == 3);
        ck_assert_int_eq(parts[epoch].length == 0, epoch == 3);
    }
    stop();
}

TEST(a_recording_reaches_its_checkpoint_though_an_earlier_write_is_unanswered) {
    client *ann = start(scripted(BANK("", ", checkpoint: 1h"), RULES("1")));
    pass(700);
    while (!fake_port_find(rig.fake, rig.held))
        rig_run(10);
    SEND_DURABLE(ann, "earn", 1);
    while (!ann->replies.count)
        rig_run(10);
    const RwStore__Checkpoint *saved = rw_wire_decode(
        &rw_store__checkpoint__descriptor, rw_buffer_bytes(&rig.redis.checkpoint), &arena);
    /* The process dies here, so Redis has only what was sent. */
    serve_writes();
    expect(REPLAY(.show = true, .tick = (int64_t)saved->tick), "'prefab':'spark'");
    pass(1500);
    expect(REPLAY(0), EXACT);
    stop();
}

TEST(a_stopping_process_waits_for_its_recordings) {
    start(scripted(BANK("", ""), RULES("1")));
    pass(300);
    rig.draining = true;
    rig_run(500);
    ck_assert(!rig_hosted() && !rig.drained);
    pass(200);
    ck_assert(rig.drained);
    stop();
}

TEST(a_kind_records_nothing_unless_it_says_so) {
    start(bundle_of(HEAD "rooms: {r: {record_mib: 64}}\n", NULL));
    pass(1500);
    ck_assert(!rig_hosted()->recorder && !parts[1].length);
    const char *report = NULL;
    ck_assert(!try_load(bundle_of(HEAD "rooms: {r: {record_mib: 65}}\n", NULL), &report));
    expect(report, "64");
    stop();
}

TEST(a_part_with_a_later_kind_of_hash_is_refused_and_not_taken_for_a_difference) {
    start(bundle_of(HEAD "rooms: {r: {record: true}}\n", NULL));
    pass(1200);
    RwStore__RecordedPart *part =
        rw_wire_decode(&rw_store__recorded_part__descriptor, rw_buffer_bytes(&parts[1]), &arena);
    part->opening->hash_version++;
    parts[1].length = 0;
    rw_wire_append(&parts[1], &part->base);
    expect(REPLAY(0), "its part 1 needs a newer Roomwire");
    stop();
}

TEST(a_file_that_is_cut_changed_or_newer_is_refused_with_the_reason) {
    start(bundle_of(HEAD "rooms: {r: {record: true}}\n", NULL));
    pass(1200);
    rw_bytes file = fetch();
    const rw_replay_def def = {0};
    expect(replay_file(file, def), EXACT);
    for (size_t at = 1; at < file.length; at++) {
        expect(replay_file((rw_bytes){file.data, at}, def), "cut short");
        uint8_t *changed = rw_arena_copy(&arena, file.data, file.length);
        changed[at] ^= 2;
        const char *problem = replay_file((rw_bytes){changed, file.length}, def);
        expect(problem, at < 19   ? "not a recording"
                        : at < 27 ? "needs a newer Roomwire"
                        : at < 35 ? "it is "
                                  : "damaged");
    }
    uint8_t *huge = calloc(RW_RECORDING_BYTES_MAX + 1, 1);
    memcpy(huge, file.data, file.length);
    expect(replay_file((rw_bytes){huge, RW_RECORDING_BYTES_MAX}, def), "damaged");
    expect(replay_file((rw_bytes){huge, RW_RECORDING_BYTES_MAX + 1}, def), "larger than 256 MiB");
    free(huge);
    stop();
}
