/* The digest as JSON. docs/monitoring.md describes it. */
#include "ops/alerts.h"
#include "ops/state.h"

#include "base/assert.h"
#include "base/vec.h"

enum {
    ENDED_SHOWN_MS = 15 * 60000, /* processes that ended earlier are only counted */
    ROOMS_SHOWN = 200,
};

static void add_to(json_t *row, const char *key, const json_t *fields) {
    json_object_set_new(row, key,
                        rw_amount_json(rw_record_number(row, key) + rw_record_number(fields, key)));
}

static void or_into(json_t *row, const char *key, const json_t *fields) {
    json_object_set_new(row, key,
                        json_boolean(json_is_true(json_object_get(row, key)) ||
                                     json_is_true(json_object_get(fields, key))));
}

/* Without its histograms, and the fields that every record has. */
static json_t *plain_summary(json_t *summary) {
    json_t *plain = json_object(), *value;
    const char *key;
    json_object_foreach (summary, key, value)
        if ((json_is_number(value) || json_is_boolean(value)) && strcmp(key, "pid") != 0)
            json_object_set(plain, key, value);
    return plain;
}

static json_t *describe_process(const rw_digest *digest, const rw_ops_process *process) {
    static const char *const states[] = {"running", "stopping", "stopped", "lost"};
    bool alive = rw_ops_alive(digest, process);
    const json_t *usage = alive ? process->usage : NULL;
    return json_pack(
        "{ss sI ss so so so so so sb so}", "instance", process->instance, "pid",
        (json_int_t)process->pid, "state", states[rw_ops_state(digest, process)], "version",
        rw_record_copy(process->started ? process->started : process->usage, "version"),
        "first_seen", rw_time_json(process->first_ms), "last_seen", rw_time_json(process->last_ms),
        "cpu_percent", rw_record_copy(usage, "cpu_percent"), "rss_bytes",
        rw_record_copy(usage, "rss_bytes"), "redis", !process->redis_down_ms, "summary",
        plain_summary(alive ? process->summary : NULL));
}

static json_t *describe_service(const rw_digest *digest, rw_ops_service service, rw_readings *sum) {
    json_t *processes = json_array();
    json_t *row = json_pack("{sI si si si so}", "instances", (json_int_t)digest->seen[service],
                            "running", 0, "cpu_percent", 0, "rss_bytes", 0, "processes", processes);
    size_t running = 0;
    const rw_ops_process *process;
    for (rw_dict cursor = digest->processes; (process = rw_dict_next(&cursor));) {
        if (!process->first_ms || process->service != service)
            continue;
        if (rw_ops_alive(digest, process)) {
            json_array_insert_new(processes, running++, describe_process(digest, process));
            add_to(row, "cpu_percent", process->usage);
            add_to(row, "rss_bytes", process->usage);
            rw_readings_merge(sum, &process->readings);
        } else if (digest->now_ms - process->last_ms <= ENDED_SHOWN_MS) {
            json_array_append_new(processes, describe_process(digest, process));
        }
    }
    json_object_set_new(row, "running", json_integer((json_int_t)running));
    return row;
}

typedef struct {
    double rank; /* highest first */
    const char *key;
    const void *item;
} ranked;

typedef RW_VEC(ranked) ranking;

static int by_rank(const void *a, const void *b) {
    const ranked *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank > right->rank ? -1 : 1;
    return strcmp(left->key, right->key);
}

/* NULL unless it tells of the room as it runs now. */
static const json_t *load_of(const rw_digest *digest, const rw_row *room) {
    const rw_row *load = rw_dict_get(&digest->room_loads, room->key);
    return rw_ops_current(digest, load) && strcmp(rw_ops_room_state(digest, room), "running") == 0
               ? load->fields
               : NULL;
}

static json_t *describe_room(const rw_digest *digest, const rw_row *room) {
    static const char *const names[] = {"instance", "epoch", "kind", "pack"};
    static const char *const levels[] = {"players", "entities", "checkpoint_age_ms",
                                         "script_errors"};
    const json_t *load = load_of(digest, room);
    json_t *row =
        json_pack("{ss ss so}", "room", room->key, "state", rw_ops_room_state(digest, room),
                  "reason", rw_record_copy(room->fields, "reason"));
    for (size_t i = 0; i < RW_COUNT_OF(names); i++)
        json_object_set_new(row, names[i], rw_record_copy(load ? load : room->fields, names[i]));
    for (size_t i = 0; i < RW_COUNT_OF(levels); i++)
        json_object_set_new(row, levels[i], rw_record_copy(load, levels[i]));
    return row;
}

/* Those in trouble, then the busiest, then those that do not run. */
static json_t *list_rooms(const rw_digest *digest) {
    ranking rooms = {0};
    const rw_row *room;
    for (rw_dict cursor = digest->rooms; (room = rw_dict_next(&cursor));) {
        const char *state = rw_ops_room_state(digest, room);
        if (!state)
            continue;
        const json_t *load = load_of(digest, room);
        double rank = 2e9 * room->pinned + 1e9 * (rw_record_number(load, "script_errors") > 0) +
                      rw_record_number(load, "players") + (strcmp(state, "running") == 0);
        RW_PUSH(rooms, (ranked){rank, room->key, room});
    }
    RW_SORT(rooms, by_rank);
    json_t *list = json_array();
    for (size_t i = 0; i < rooms.count && i < ROOMS_SHOWN; i++)
        json_array_append_new(list, describe_room(digest, rooms.items[i].item));
    RW_FREE(rooms);
    return list;
}

/* Takes an object, and gives its values by key, with those that have the flag first. */
static json_t *list_values(json_t *rows, const char *flag) {
    ranking order = {0};
    const char *key;
    json_t *row, *list = json_array();
    json_object_foreach (rows, key, row)
        RW_PUSH(order, (ranked){json_is_true(json_object_get(row, flag)), key, row});
    RW_SORT(order, by_rank);
    RW_EACH (each, order)
        json_array_append(list, (json_t *)each->item);
    RW_FREE(order);
    json_decref(rows);
    return list;
}

static json_t *open_row(json_t *rows, const char *key) {
    if (!json_object_get(rows, key))
        json_object_set_new(rows, key, json_object());
    return json_object_get(rows, key);
}

static json_t *quota_of(const json_t *load, const char *key) {
    return rw_record_number(load, key) > 0 ? rw_record_copy(load, key) : json_null();
}

/* A row's key is its process's instance, a space, and what it is about. */
static const char *subject_of(const rw_row *row) {
    return strchr(row->key, ' ') + 1;
}

static json_t *list_pools(const rw_digest *digest) {
    static const char *const sums[] = {"rooms",   "in_use",  "granted",
                                       "waiting", "refused", "rooms_at_quota"};
    json_t *pools = json_object();
    const rw_row *load;
    for (rw_dict cursor = digest->pools; (load = rw_dict_next(&cursor));) {
        if (!rw_ops_current(digest, load))
            continue;
        json_t *pool = open_row(pools, subject_of(load));
        json_object_update_new(pool, json_pack("{ss ss so so}", "game",
                                               rw_record_text(load->fields, "game"), "prefab",
                                               rw_record_text(load->fields, "prefab"), "game_quota",
                                               quota_of(load->fields, "game_quota"), "room_quota",
                                               quota_of(load->fields, "room_quota")));
        for (size_t i = 0; i < RW_COUNT_OF(sums); i++)
            add_to(pool, sums[i], load->fields);
        or_into(pool, "at_quota", load->fields);
    }
    return list_values(pools, "at_quota");
}

static json_t *list_workers(const rw_digest *digest) {
    json_t *workers = json_object();
    rw_dict latencies = {0};
    rw_arena arena = {0};
    const rw_row *load;
    for (rw_dict cursor = digest->workers; (load = rw_dict_next(&cursor));) {
        if (!rw_ops_current(digest, load))
            continue;
        const char *instance = subject_of(load);
        if (!rw_dict_get(&latencies, instance))
            rw_dict_put(&latencies, instance, RW_ARENA_NEW(&arena, rw_histogram, 1));
        rw_histogram *latency = rw_dict_get(&latencies, instance);
        rw_record_histogram(load->fields, "latency_us", latency);
        json_t *worker = open_row(workers, instance);
        json_object_update_new(worker, json_pack("{ss so so}", "instance", instance, "p50_ms",
                                                 rw_percentile_json(latency, 50), "p99_ms",
                                                 rw_percentile_json(latency, 99)));
        add_to(worker, "chunks", load->fields);
        add_to(worker, "pending", load->fields);
        or_into(worker, "stalled", load->fields);
    }
    rw_dict_free(&latencies);
    rw_arena_free(&arena);
    return list_values(workers, "stalled");
}

json_t *rw_digest_report(const rw_digest *digest) {
    int64_t now_ms = digest->now_ms, period_ms = rw_ops_period_ms(digest);
    rw_readings sum = {0};
    json_t *services = json_object(), *pools = list_pools(digest);
    for (rw_ops_service service = 0; service < RW_OPS_UP; service++)
        json_object_set_new(services, rw_ops_service_names[service],
                            describe_service(digest, service, &sum));
    json_t *report = json_pack(
        "{so s{sI sI} so so so so so so so so}", "now", now_ms ? rw_time_json(now_ms) : json_null(),
        "lines", "read", (json_int_t)digest->lines, "skipped", (json_int_t)digest->skipped,
        "alerts", rw_alerts_list(digest, pools), "services", services, "figures",
        rw_figures_now(digest->figures, &sum, now_ms, period_ms), "series",
        rw_figures_series(digest->figures, now_ms, period_ms), "rooms", list_rooms(digest), "pools",
        pools, "workers", list_workers(digest), "disconnects", json_copy(digest->disconnects));
    RW_ASSERT(report != NULL);
    return report;
}
