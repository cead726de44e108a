#include "ops/state.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_PERIOD_MS = 5000,
    PERIOD_MS_MAX = 3600000,
    LEASE_MS = 3000,
    DISCONNECT_REASONS_MAX = 64,
    LATE_MS_MAX = 30000, /* of a live record, behind those of other processes */
    SWEEP_MS = 1000,
};

const char *const rw_ops_service_names[RW_OPS_WRITERS] = {
    "gateway", "room", "timer", "spawn-pool", "terrain-gen", "event-router", "up"};

rw_digest *rw_digest_create(void) {
    rw_digest *digest = RW_NEW(rw_digest);
    digest->until_ms = INT64_MAX;
    digest->disconnects = json_object();
    digest->figures = rw_figures_create();
    return digest;
}

rw_digest *rw_digest_create_live(void) {
    rw_digest *digest = rw_digest_create();
    digest->live = true;
    return digest;
}

static void forget_process(rw_digest *digest, rw_ops_process *process) {
    if (digest->newest == process)
        digest->newest = NULL;
    rw_dict_remove(&digest->processes, process->instance);
    json_decref(process->started);
    json_decref(process->summary);
    json_decref(process->usage);
    json_decref(process->outage);
    free(process->instance);
    free(process);
}

void rw_digest_destroy(rw_digest **handle) {
    rw_digest *digest = *handle;
    if (!digest)
        return;
    rw_ops_process *process;
    for (rw_dict cursor = digest->processes; (process = rw_dict_next(&cursor));)
        forget_process(digest, process);
    rw_rows_free(&digest->rooms);
    rw_rows_free(&digest->room_loads);
    rw_rows_free(&digest->pools);
    rw_rows_free(&digest->workers);
    rw_rows_free(&digest->symptoms);
    json_decref(digest->disconnects);
    free(digest->figures);
    rw_tail_free(&digest->tail);
    rw_buffer_free(&digest->partial);
    rw_arena_free(&digest->scratch);
    free(digest);
    *handle = NULL;
}

bool rw_digest_stop_at(rw_digest *digest, const char *time) {
    return rw_time_parse(time, &digest->until_ms);
}

uint64_t rw_digest_records(const rw_digest *digest) {
    return digest->records;
}

json_t *rw_digest_tail(const rw_digest *digest, const rw_tail_query *query) {
    return rw_tail_search(&digest->tail, query);
}

int64_t rw_ops_period_ms(const rw_digest *digest) {
    return digest->period_ms ? digest->period_ms : DEFAULT_PERIOD_MS;
}

int64_t rw_ops_fresh_ms(const rw_digest *digest) {
    return 2 * rw_ops_period_ms(digest) + LEASE_MS;
}

/* Silence means nothing in a log without summaries, nor from one that waits for Redis to start. */
static bool is_silent(const rw_digest *digest, const rw_ops_process *process) {
    int64_t now_ms =
        process->redis_down_ms && !process->usage ? digest->redis_up_ms : digest->now_ms;
    int64_t period_ms = process->period_ms ? process->period_ms : digest->period_ms;
    return period_ms && now_ms - process->last_ms > 2 * period_ms + LEASE_MS;
}

rw_process_state rw_ops_state(const rw_digest *digest, const rw_ops_process *process) {
    if (process->stopped || process->left_ms >= process->last_ms || is_silent(digest, process))
        return process->stopping ? RW_PROCESS_STOPPED : RW_PROCESS_LOST;
    return process->stopping ? RW_PROCESS_STOPPING : RW_PROCESS_RUNNING;
}

bool rw_ops_alive(const rw_digest *digest, const rw_ops_process *process) {
    return process && rw_ops_state(digest, process) <= RW_PROCESS_STOPPING;
}

static const rw_ops_process *writer_of(const rw_digest *digest, const rw_row *row) {
    return rw_dict_get(&digest->processes, rw_record_text(row->fields, "instance"));
}

bool rw_ops_current(const rw_digest *digest, const rw_row *row) {
    if (!row)
        return false;
    const rw_ops_process *writer = writer_of(digest, row);
    return rw_ops_alive(digest, writer) &&
           writer->summary_ms - row->ms < rw_ops_period_ms(digest) * 3 / 2;
}

/* What each event leaves a room as. */
static const struct {
    const char *event, *state;
} room_events[] = {
    {"room_opened", "running"},
    {"room_load", "running"},
    {"room_reloaded", "running"},
    {"reload_failed", "running"},
    {"room_hibernated", "hibernating"},
    {"room_handed_over", "moving"},
    {"room_quarantined", "quarantined"},
    {"room_refused", "quarantined"},
    {"room_closed", NULL},
    {"admin_order", NULL},
};

static size_t find_room_event(const char *event) {
    size_t i = 0;
    while (i < RW_COUNT_OF(room_events) && strcmp(room_events[i].event, event) != 0)
        i++;
    return i;
}

static bool leaves_room(const json_t *fields, const char *state) {
    const char *left = room_events[find_room_event(rw_record_text(fields, "event"))].state;
    return left && strcmp(left, state) == 0;
}

const char *rw_ops_room_state(const rw_digest *digest, const rw_row *room) {
    if (leaves_room(room->fields, "running") && !rw_ops_alive(digest, writer_of(digest, room)))
        return "lost";
    return room_events[find_room_event(rw_record_text(room->fields, "event"))].state;
}

static bool is(const rw_record *record, const char *event) {
    return strcmp(record->event, event) == 0;
}

/* Whether the record says something new of a room whose last change is `room`, which may be NULL.
 */
static bool changes_room(const rw_record *record, const rw_row *room) {
    const json_t *fields = record->fields;
    if (is(record, "admin_order")) {
        const char *order = rw_record_text(fields, "order");
        return rw_record_number(fields, "status") == 200 &&
               (strcmp(order, "delete") == 0 ||
                (strcmp(order, "unquarantine") == 0 && (!room || room->pinned)));
    }
    if (!room)
        return true;
    if (is(record, "room_refused"))
        return !room->pinned;
    bool running = leaves_room(room->fields, "running");
    if (is(record, "room_load"))
        return !running || strcmp(rw_record_text(room->fields, "instance"), record->instance) != 0;
    /* The next owner may have written first. */
    return !(running && is(record, "room_handed_over") &&
             rw_record_number(fields, "epoch") < rw_record_number(room->fields, "epoch"));
}

static void take_room_event(rw_digest *digest, const rw_record *record) {
    const char *id = rw_record_text(record->fields, "room");
    if (!*id || find_room_event(record->event) == RW_COUNT_OF(room_events) ||
        !changes_room(record, rw_dict_get(&digest->rooms, id)))
        return;
    rw_row *room = rw_rows_put(&digest->rooms, id, record, 0);
    if (room)
        room->pinned = leaves_room(record->fields, "quarantined");
}

static rw_ops_service find_service(const char *name) {
    rw_ops_service service = 0;
    while (service < RW_OPS_WRITERS && strcmp(rw_ops_service_names[service], name) != 0)
        service++;
    return service;
}

static rw_ops_process *open_process(rw_digest *digest, const char *instance) {
    rw_ops_process *process = rw_dict_get(&digest->processes, instance);
    if (process)
        return process;
    if (rw_dict_count(&digest->processes) == RW_DIGEST_PROCESSES_MAX) {
        rw_dict cursor = digest->processes;
        rw_ops_process *oldest = rw_dict_next(&cursor);
        while ((process = rw_dict_next(&cursor)))
            if (process->last_ms < oldest->last_ms)
                oldest = process;
        forget_process(digest, oldest);
    }
    process = RW_NEW(rw_ops_process);
    process->instance = rw_strdup(instance);
    rw_dict_put(&digest->processes, instance, process);
    return process;
}

/* If the clock that was furthest ahead is put back, the time follows it. */
static void keep_time(rw_digest *digest, rw_ops_process *process, int64_t ms) {
    process->last_ms = ms;
    if (ms < digest->now_ms && process != digest->newest)
        return;
    bool put_back = ms < digest->now_ms;
    digest->now_ms = ms;
    digest->newest = process;
    for (rw_dict cursor = digest->processes; put_back && (process = rw_dict_next(&cursor));) {
        if (process->last_ms > digest->now_ms) {
            digest->now_ms = process->last_ms;
            digest->newest = process;
        }
    }
}

static void keep(json_t **place, const rw_record *record) {
    json_decref(*place);
    *place = json_incref(record->fields);
}

static void set_since(int64_t *since_ms, bool holds, const rw_record *record) {
    if (!holds || !*since_ms)
        *since_ms = holds ? record->ms : 0;
}

static void note(rw_digest *digest, const char *symptom, const rw_record *record) {
    rw_rows_put(&digest->symptoms, symptom, record, rw_ops_fresh_ms(digest));
}

static void count_disconnects(rw_digest *digest, const rw_record *record) {
    static const char prefix[] = "closed_";
    const char *key;
    json_t *value;
    json_object_foreach (record->fields, key, value) {
        if (!rw_text_starts(key, prefix))
            continue;
        const char *reason = key + strlen(prefix);
        if (json_object_get(digest->disconnects, reason) ||
            json_object_size(digest->disconnects) < DISCONNECT_REASONS_MAX)
            json_object_set_new(digest->disconnects, reason,
                                rw_amount_json(rw_record_number(digest->disconnects, reason) +
                                               rw_record_number(record->fields, key)));
    }
}

static void take_room_summary(rw_digest *digest, rw_ops_process *process, const rw_record *record) {
    const json_t *fields = record->fields;
    set_since(&process->degraded_ms,
              json_is_true(json_object_get(fields, "degraded")) &&
                  rw_record_number(fields, "rooms") > 0,
              record);
    set_since(&process->starved_ms,
              rw_record_number(fields, "chunks_pending") > 0 &&
                  rw_record_number(fields, "workers") == 0,
              record);
    if (rw_record_number(json_object_get(fields, "flush_lateness_us"), "p99") >
        RW_LATE_FLUSH_MS * 1000)
        note(digest, RW_SYMPTOM_LATE, record);
    if (rw_record_number(json_object_get(fields, "chunk_latency_us"), "p50") >
        RW_SLOW_CHUNK_MS * 1000)
        note(digest, RW_SYMPTOM_SLOW_CHUNKS, record);
}

static void take_summary(rw_digest *digest, rw_ops_process *process, const rw_record *record) {
    int64_t span_ms = record->ms - process->summary_ms;
    if (!process->summary_ms || span_ms <= 0 || span_ms > PERIOD_MS_MAX)
        span_ms = rw_ops_period_ms(digest);
    if (!process->summary_ms && process->started && record->ms > process->first_ms)
        span_ms = RW_MIN(span_ms, record->ms - process->first_ms);
    process->summary_ms = record->ms;
    keep(&process->summary, record);
    rw_figures_add(digest->figures, record, span_ms, digest->now_ms, &process->readings);
    if (process->service == RW_OPS_ROOM)
        take_room_summary(digest, process, record);
    if (process->service == RW_OPS_GATEWAY)
        count_disconnects(digest, record);
}

static void take_usage(rw_digest *digest, rw_ops_process *process, const rw_record *record) {
    int64_t span_ms = (int64_t)rw_record_number(record->fields, "period_ms");
    span_ms = span_ms ? RW_MIN(span_ms, PERIOD_MS_MAX) : rw_ops_period_ms(digest);
    /* The last one, written at an exit, is short. */
    if (!process->stopping)
        digest->period_ms = process->period_ms = span_ms;
    keep(&process->usage, record);
    rw_figures_add(digest->figures, record, span_ms, digest->now_ms, &process->readings);
    const json_t *up = json_object_get(record->fields, "redis_up");
    set_since(&process->redis_down_ms, json_is_false(up), record);
    set_since(&process->at_capacity_ms,
              json_is_true(json_object_get(record->fields, "at_capacity")), record);
    if (json_is_true(up))
        digest->redis_up_ms = RW_MAX(digest->redis_up_ms, record->ms);
}

/* This may forget any process. */
static void take_news_of_peer(rw_digest *digest, const rw_record *record) {
    const char *instance = rw_record_text(record->fields, "peer");
    if (!*instance)
        return;
    rw_ops_process *peer = open_process(digest, instance);
    if (is(record, "peer_draining"))
        peer->stopping = true;
    else
        peer->left_ms = RW_MAX(peer->left_ms, record->ms);
}

static void take_child_exit(rw_digest *digest, const rw_record *record) {
    int64_t pid = (int64_t)rw_record_number(record->fields, "child_pid");
    rw_ops_process *child;
    for (rw_dict cursor = digest->processes; (child = rw_dict_next(&cursor));)
        if (child->pid == pid && rw_ops_alive(digest, child))
            child->stopped = true;
}

/* True if it is one of those that come with every summary. */
static bool take_periodic(rw_digest *digest, rw_ops_process *process, const rw_record *record) {
    const json_t *fields = record->fields;
    rw_arena *scratch = &digest->scratch;
    if (is(record, "summary")) {
        take_summary(digest, process, record);
    } else if (is(record, "process_summary")) {
        take_usage(digest, process, record);
    } else if (is(record, "room_load")) {
        rw_rows_put(&digest->room_loads, rw_record_text(fields, "room"), record, 0);
    } else if (is(record, "worker_load")) {
        rw_rows_put(
            &digest->workers,
            rw_arena_format(scratch, "%s %s", record->instance, rw_record_text(fields, "peer")),
            record, 0);
    } else if (is(record, "pool_load")) {
        rw_rows_put(&digest->pools,
                    rw_arena_format(scratch, "%s %s %s", record->instance,
                                    rw_record_text(fields, "game"),
                                    rw_record_text(fields, "prefab")),
                    record, 0);
        if (json_is_true(json_object_get(fields, "at_quota")))
            note(digest, RW_SYMPTOM_QUOTA, record);
    } else {
        return false;
    }
    return true;
}

static void take_event(rw_digest *digest, rw_ops_process *process, const rw_record *record) {
    if (is(record, "started")) {
        keep(&process->started, record);
    } else if (is(record, "stopping") || is(record, "stopped")) {
        process->stopping = true;
        process->stopped = is(record, "stopped");
    } else if (is(record, "redis_unavailable")) {
        set_since(&process->redis_down_ms, true, record);
        keep(&process->outage, record);
    } else if (is(record, "redis_available") || is(record, "ready")) {
        process->redis_down_ms = 0;
    } else if (is(record, "timer_unavailable") || is(record, "timer_available")) {
        set_since(&process->degraded_ms, is(record, "timer_unavailable"), record);
    } else if (is(record, "no_workers")) {
        set_since(&process->starved_ms, true, record);
    } else if (is(record, "peer_left") || is(record, "peer_draining")) {
        take_news_of_peer(digest, record);
    } else if (is(record, "child_exited")) {
        take_child_exit(digest, record);
    } else if (is(record, "script_error")) {
        rw_rows_put(&digest->symptoms, RW_SYMPTOM_SCRIPT, record,
                    RW_SCRIPT_HOLD_PERIODS * rw_ops_period_ms(digest));
    } else if (is(record, "pool_at_quota")) {
        note(digest, RW_SYMPTOM_QUOTA, record);
    } else if (is(record, "webhook_failed")) {
        note(digest, RW_SYMPTOM_WEBHOOK, record);
    } else if (is(record, "redis_refused") || is(record, "checkpoint_failed")) {
        if (strstr(rw_record_text(record->fields, "reason"), "OOM"))
            note(digest, RW_SYMPTOM_FULL, record);
    }
}

static void forget_stale(rw_digest *digest, rw_dict *loads) {
    rw_row *row;
    for (rw_dict cursor = *loads; (row = rw_dict_next(&cursor));)
        if (digest->now_ms - row->ms > rw_ops_fresh_ms(digest) && !rw_ops_current(digest, row))
            rw_rows_forget(loads, row);
}

/* The row of a room that has ended stays a while, so that no late record revives it. */
static void sweep(rw_digest *digest) {
    digest->swept_ms = digest->now_ms;
    rw_row *room;
    for (rw_dict cursor = digest->rooms; (room = rw_dict_next(&cursor));)
        if (digest->now_ms - room->ms > LATE_MS_MAX && !rw_ops_room_state(digest, room))
            rw_rows_forget(&digest->rooms, room);
    forget_stale(digest, &digest->room_loads);
    forget_stale(digest, &digest->pools);
    forget_stale(digest, &digest->workers);
}

static void take(rw_digest *digest, const rw_record *record, rw_ops_service service) {
    rw_ops_process *process = open_process(digest, record->instance);
    if (!process->first_ms) {
        process->first_ms = record->ms;
        process->service = service;
        process->pid = (int64_t)rw_record_number(record->fields, "pid");
        digest->seen[service]++;
    }
    digest->records++;
    keep_time(digest, process, record->ms);
    take_room_event(digest, record);
    if (!take_periodic(digest, process, record)) {
        rw_tail_add(&digest->tail, record, rw_ops_service_names[service]);
        take_event(digest, process, record);
    }
    if (digest->live && llabs(digest->now_ms - digest->swept_ms) >= SWEEP_MS)
        sweep(digest);
    rw_arena_reset(&digest->scratch);
}

void rw_digest_line(rw_digest *digest, rw_bytes line) {
    rw_record record;
    digest->lines++;
    if (line.length > RW_DIGEST_LINE_BYTES_MAX || !rw_record_parse(line, &record)) {
        digest->skipped++;
        return;
    }
    rw_ops_service service = find_service(record.service);
    if (service == RW_OPS_WRITERS)
        digest->skipped++;
    else if (record.ms <= digest->until_ms)
        take(digest, &record, service);
    json_decref(record.fields);
}

void rw_digest_feed(rw_digest *digest, rw_bytes piece) {
    rw_buffer *partial = &digest->partial;
    if (!piece.length && partial->length) {
        rw_digest_line(digest, rw_buffer_bytes(partial));
        partial->length = 0;
    }
    while (piece.length) {
        const uint8_t *newline = memchr(piece.data, '\n', piece.length);
        size_t length = newline ? (size_t)(newline - piece.data) : piece.length;
        rw_buffer_append(partial, piece.data,
                         RW_MIN(length, RW_DIGEST_LINE_BYTES_MAX + 1 - partial->length));
        if (!newline)
            return;
        rw_digest_line(digest, rw_buffer_bytes(partial));
        partial->length = 0;
        piece = (rw_bytes){newline + 1, piece.length - length - 1};
    }
}
