#include "deeds.h"

#include "base/assert.h"
#include "base/vec.h"
#include "sim.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    ECHO_MS = 700, /* as in graphs/bell.yaml */
    /* A command takes the time of its flush, which may be up to a period before it was sent, and
     * processes do not agree on UTC to the millisecond. */
    EARLY_SLACK_MS = 250,
    /* A UTC job that a step of the clock has put further off than this is not waited for. */
    UTC_PATIENCE_MS = 20000,
};

const char *const deed_commands[DEED_KIND_COUNT] = {
    "deposit", "plant",  "plant_utc", "uproot", "ring",
    "mail",    "report", "scatter",   "finish", "order",
};

/* What has come of a deed in one life of its room. */
typedef struct {
    uint64_t order; /* among all that have been done; 0 until it is */
    int64_t done_ms;
    bool followed; /* its job has run or been cancelled, or what it sent has arrived */
    bool echoed;
    bool room_ended;
    uint64_t key; /* the hash of its webhook's */
} deed_fate;

typedef struct {
    int64_t number;
    deed_kind kind;
    char room[ROOM_NAME_BYTES];
    int64_t argument;
    int64_t begun_us;
    bool rejected, redone;
    deed_fate fate;
} deed;

static RW_VEC(deed) deeds;
static uint64_t last_order;
static int64_t clock_offset_us, clock_stepped_us;

#define FAIL(check, d, format, ...)                                                                \
    sim_fail(check, "deed %" PRId64 " (%s in %s) " format, (d)->number, deed_commands[(d)->kind],  \
             (d)->room, ##__VA_ARGS__)

int64_t deeds_begin(deed_kind kind, const char *room, int64_t argument) {
    deed begun = {(int64_t)deeds.count + 1, kind, .argument = argument, .begun_us = sim_now_us()};
    snprintf(begun.room, sizeof begun.room, "%s", room);
    RW_PUSH(deeds, begun);
    sim_trace("deed %" PRId64 " begins: %s %" PRId64 " in %s", begun.number, deed_commands[kind],
              argument, room);
    return begun.number;
}

static deed *find(int64_t number) {
    if (number < 1 || (size_t)number > deeds.count)
        sim_fail("durable-once", "nobody asked for deed %" PRId64, number);
    return &deeds.items[number - 1];
}

static bool is_done_in(const deed *d, const char *room) {
    return d->fate.order && !d->fate.room_ended && strcmp(d->room, room) == 0;
}

static bool is_plant(const deed *d) {
    return d->kind == DEED_PLANT || d->kind == DEED_PLANT_UTC;
}

void deeds_acknowledged(int64_t number, int64_t value) {
    const deed *d = find(number);
    if (value != number)
        FAIL("durable-once", d, "got the answer to deed %" PRId64, value);
    if (!d->fate.order)
        FAIL("durable-once", d, "was acknowledged, but no saved checkpoint has it");
    sim_count(d->kind == DEED_ORDER ? "backend commands acknowledged"
                                    : "durable commands acknowledged",
              1);
}

void deeds_rejected(int64_t number) {
    deed *d = find(number);
    if (d->fate.order && !d->fate.room_ended)
        FAIL("durable-once", d, "was rejected, but has taken effect");
    d->rejected = true;
}

void deeds_watch_clock(void) {
    int64_t offset_us = sim_utc_us() - sim_now_us();
    if (clock_offset_us)
        clock_stepped_us += llabs(offset_us - clock_offset_us);
    clock_offset_us = offset_us;
}

/* A room that ends forgets its commands, so a repeat may be done in another of that name. */
static void note_done(deed *d, const char *room, int64_t ms) {
    if (strcmp(d->room, room) != 0)
        FAIL("durable-once", d, "took effect in %s", room);
    if (d->rejected)
        FAIL("durable-once", d, "took effect after it was rejected");
    if (d->fate.order && !d->fate.room_ended)
        FAIL("durable-once", d, "took effect twice");
    d->redone = d->fate.room_ended;
    d->fate = (deed_fate){++last_order, ms};
}

static void follow(deed *d, const char *check, const char *what) {
    if (!d->fate.order)
        FAIL(check, d, "was %s, but no saved checkpoint has the deed", what);
    if (d->fate.followed)
        FAIL(check, d, "was %s when that had been settled already", what);
    d->fate.followed = true;
}

/* By the room's own clock, and then by the simulator's, which the room cannot get wrong. */
static void check_not_early(const deed *d, const char *check, int64_t ms, int64_t delay_ms) {
    if (ms < d->fate.done_ms + delay_ms)
        FAIL(check, d, "waited %" PRId64 " ms of %" PRId64, ms - d->fate.done_ms, delay_ms);
    deeds_watch_clock();
    int64_t passed_ms = (sim_now_us() - d->begun_us + clock_stepped_us) / RW_MS;
    if (passed_ms + EARLY_SLACK_MS < delay_ms)
        FAIL(check, d, "waited %" PRId64 " true ms of %" PRId64, passed_ms, delay_ms);
}

static void note_ripened(deed *d, const char *room, int64_t ms) {
    follow(d, "jobs", "ripened");
    check_not_early(d, "jobs", ms, d->argument);
    sim_count(d->kind == DEED_PLANT ? "room-time jobs run" : "UTC jobs run", 1);
}

static void note_uprooted(deed *d, const char *room, int64_t ms) {
    follow(d, "jobs", "uprooted");
    sim_count("jobs cancelled", 1);
}

/* Signals keep their order, as do the messages from one room to another. */
static void check_in_order(const deed *d, const char *check) {
    RW_EACH (other, deeds)
        if (other->kind == d->kind && other->argument == d->argument && !other->fate.followed &&
            other->fate.order < d->fate.order && is_done_in(other, d->room))
            FAIL(check, d, "overtook deed %" PRId64, other->number);
}

static void note_heard(deed *d, const char *room, int64_t ms) {
    follow(d, "signals", "heard");
    check_in_order(d, "signals");
    sim_count("signals delivered", 1);
}

static void note_echoed(deed *d, const char *room, int64_t ms) {
    if (!d->fate.followed || d->fate.echoed)
        FAIL("signals", d, "was echoed twice, or before it was heard");
    d->fate.echoed = true;
    check_not_early(d, "signals", ms, ECHO_MS);
    sim_count("delayed signals delivered", 1);
}

static void note_received(deed *d, const char *room, int64_t ms) {
    char farm[ROOM_NAME_BYTES];
    snprintf(farm, sizeof farm, "farm-%" PRId64, d->argument);
    if (strcmp(room, farm) != 0)
        FAIL("outbox", d, "was for %s, and reached %s", farm, room);
    follow(d, "outbox", "received");
    check_in_order(d, "outbox");
    sim_count("messages between rooms", 1);
}

static void note_missed(deed *d, const char *room, int64_t ms) {
    follow(d, "jobs", "poked");
    sim_count("released ids tried by scripts", 1);
}

static void note_misled(deed *d, const char *room, int64_t ms) {
    FAIL("released-id", d, "kept the id of a released spark, which then found another entity");
}

void deeds_noted(const char *room, const char *line) {
    static const struct {
        const char *word;
        void (*note)(deed *d, const char *room, int64_t ms);
    } words[] = {
        {"did ", note_done},      {"ripened ", note_ripened}, {"uprooted ", note_uprooted},
        {"heard ", note_heard},   {"echoed ", note_echoed},   {"received ", note_received},
        {"missed ", note_missed}, {"misled ", note_misled},
    };
    for (size_t i = 0; i < RW_COUNT_OF(words); i++) {
        size_t length = strlen(words[i].word);
        if (strncmp(line, words[i].word, length) != 0)
            continue;
        char *rest = NULL;
        deed *d = find(strtoll(line + length, &rest, 10));
        words[i].note(d, room, strtoll(rest, NULL, 10));
        return;
    }
    sim_fail("game", "the journal of %s has the line \"%s\"", room, line);
}

void deeds_room_ended(const char *room) {
    RW_EACH (d, deeds) {
        if (!is_done_in(d, room))
            continue;
        if ((d->kind == DEED_MAIL || d->kind == DEED_REPORT) && !d->fate.followed)
            FAIL("outbox", d, "had not arrived when its room ended");
        d->fate.room_ended = true;
    }
}

void deeds_posted(const char *key, rw_bytes json, bool taken) {
    char body[64];
    snprintf(body, sizeof body, "%.*s", (int)json.length, (const char *)json.data);
    const char *colon = strchr(body, ':');
    deed *d = find(colon ? strtoll(colon + 1, NULL, 10) : 0);
    if (d->kind != DEED_REPORT || !d->fate.order)
        FAIL("outbox", d, "was posted, but no saved checkpoint has that webhook");
    uint64_t hash = rw_bytes_hash(rw_bytes_of_text(key));
    if (d->fate.key && d->fate.key != hash && !d->redone)
        FAIL("outbox", d, "was posted under two keys");
    RW_EACH (other, deeds)
        if (other != d && other->fate.key == hash)
            FAIL("outbox", d, "was posted under the key of deed %" PRId64, other->number);
    sim_count(d->fate.key ? "webhooks repeated" : "webhooks posted", 1);
    d->fate.key = hash;
    d->fate.followed |= taken;
}

deeds_owed deeds_owed_by(const char *room) {
    deeds_owed owed = {0};
    RW_EACH (d, deeds) {
        if (!is_done_in(d, room))
            continue;
        bool ring = d->kind == DEED_RING;
        owed.plants += is_plant(d) && !d->fate.followed;
        owed.rings += ring;
        owed.rings_unheard += ring && !d->fate.followed;
        owed.rings_unechoed += ring && d->fate.followed && !d->fate.echoed;
    }
    return owed;
}

bool deeds_plant_pending(const char *room, int64_t number, int64_t *due_ms) {
    const deed *d = find(number);
    *due_ms = d->fate.done_ms + d->argument;
    return is_plant(d) && is_done_in(d, room) && !d->fate.followed;
}

static bool is_awaited(const deed *d, bool asleep) {
    switch (d->kind) {
    case DEED_PLANT:
        return !d->fate.followed && !asleep;
    case DEED_PLANT_UTC:
        return !d->fate.followed &&
               d->fate.done_ms + d->argument < sim_utc_us() / RW_MS + UTC_PATIENCE_MS;
    case DEED_RING:
        return !d->fate.followed || (!d->fate.echoed && !asleep);
    case DEED_MAIL:
    case DEED_REPORT:
        return !d->fate.followed;
    default:
        return false;
    }
}

const char *deeds_awaited(const char *room, bool asleep) {
    static char text[160];
    RW_EACH (d, deeds) {
        if (!is_done_in(d, room) || !is_awaited(d, asleep))
            continue;
        snprintf(text, sizeof text, "what follows from deed %" PRId64 " (%s in %s)", d->number,
                 deed_commands[d->kind], room);
        return text;
    }
    return NULL;
}

void deeds_free(void) {
    RW_FREE(deeds);
}
