/* A rule keeps nothing: it looks at the state as it is, so an alert clears when its cause does.
 * Where one fault brings on another, only the first is named. */
#include "ops/alerts.h"

#include "base/assert.h"
#include "ops/state.h"

#include <string.h>

enum {
    RESTART_MS = 10000, /* a service that was stopped may be away so long */
    RESPAWN_MS = 2000,  /* and one that died, so long */
    SUSTAINED_MS = 10000,
    CRASHES = 3,
    CRASHES_WITHIN_MS = 120000,
    OLD_CHECKPOINT_MS = 10000,
    OLD_OUTBOX_MS = 60000,
};

/* The processes of one service. */
typedef struct {
    int alive, crashes;
    int64_t first_crash_ms;
    const rw_ops_process *last_ended;
} census;

typedef struct {
    const rw_digest *digest;
    const json_t *pools;
    census services[RW_OPS_WRITERS];
    int alive, running;
    int64_t up_ms;             /* since when one of those that run has run */
    bool complete;             /* the log shows every process that holds a lease */
    const char *id, *severity; /* of the rule at work */
    json_t *alerts;
    rw_arena arena;
} review;

#define FORMAT(...) rw_arena_format(&self->arena, __VA_ARGS__)

static void raise_alert(review *self, int64_t since_ms, const char *title, const char *cause,
                        const char *remedy) {
    json_array_append_new(
        self->alerts, json_pack("{ss ss ss ss ss ss so}", "id", self->id, "severity",
                                self->severity, "title", title, "cause", cause, "remedy", remedy,
                                "runbook", self->id, "since", rw_time_json(RW_MAX(since_ms, 0))));
}

static bool stands(const review *self, const char *id) {
    for (size_t i = 0; i < json_array_size(self->alerts); i++)
        if (strcmp(rw_record_text(json_array_get(self->alerts, i), "id"), id) == 0)
            return true;
    return false;
}

static const rw_ops_process *next_running(const review *self, rw_dict *cursor) {
    const rw_ops_process *process;
    while ((process = rw_dict_next(cursor)))
        if (process->service != RW_OPS_UP &&
            rw_ops_state(self->digest, process) == RW_PROCESS_RUNNING)
            break;
    return process;
}

#define EACH_RUNNING(process)                                                                      \
    for (rw_dict cursor = self->digest->processes; ((process) = next_running(self, &cursor));)

static int64_t earlier(int64_t a_ms, int64_t b_ms) {
    return a_ms && b_ms ? RW_MIN(a_ms, b_ms) : a_ms + b_ms;
}

static int64_t age_of(const review *self, int64_t ms) {
    return self->digest->now_ms - ms;
}

static const char *and_more(review *self, size_t count, const char *what) {
    return count > 1
               ? FORMAT(" The same goes for %zu more %s%s.", count - 1, what, count > 2 ? "s" : "")
               : "";
}

static void take_census(review *self) {
    const rw_digest *digest = self->digest;
    double members = 0;
    const rw_ops_process *process;
    for (rw_dict cursor = digest->processes; (process = rw_dict_next(&cursor));) {
        if (!process->first_ms || process->service == RW_OPS_UP)
            continue;
        census *service = &self->services[process->service];
        rw_process_state state = rw_ops_state(digest, process);
        if (state == RW_PROCESS_RUNNING) {
            self->running++;
            self->up_ms = earlier(self->up_ms, process->first_ms);
            members = RW_MAX(members, rw_record_number(process->usage, "members"));
        }
        if (state <= RW_PROCESS_STOPPING) {
            service->alive++;
            self->alive++;
        } else if (!service->last_ended || process->last_ms > service->last_ended->last_ms) {
            service->last_ended = process;
        }
        if (state == RW_PROCESS_LOST && age_of(self, process->last_ms) <= CRASHES_WITHIN_MS) {
            service->crashes++;
            service->first_crash_ms = earlier(service->first_crash_ms, process->last_ms);
        }
    }
    self->complete = members > 0 && members <= self->alive;
}

static bool died(const review *self, rw_ops_service service) {
    const rw_ops_process *last = self->services[service].last_ended;
    return last && rw_ops_state(self->digest, last) == RW_PROCESS_LOST;
}

/* Since when a service has been away for longer than a restart takes, or 0. One that the log never
 * shows may only have been left out of it, and a stack that has stopped lacks nothing. */
static int64_t away_since(const review *self, rw_ops_service service) {
    const rw_ops_process *last = self->services[service].last_ended;
    if (self->services[service].alive || !self->running || (!last && !self->complete))
        return 0;
    int64_t since_ms = RW_MAX(last ? last->last_ms : 0, self->up_ms);
    return age_of(self, since_ms) >= (died(self, service) ? RESPAWN_MS : RESTART_MS) ? since_ms : 0;
}

static const char *how_it_went(review *self, rw_ops_service service) {
    const rw_ops_process *last = self->services[service].last_ended;
    const char *name = rw_ops_service_names[service];
    if (!last)
        return FORMAT("No %s has been heard from.", name);
    return FORMAT("The last %s, %s, %s.", name, last->instance,
                  died(self, service) ? "died or froze" : "was stopped");
}

static const char *how_to_start(review *self, rw_ops_service service) {
    const char *name = rw_ops_service_names[service];
    return FORMAT("Start it: `docker compose restart %s`, or `up -d %s` if it has no container. If "
                  "it ends again, see its last records in `docker compose logs %s`.",
                  name, name, name);
}

/* NULL unless it was seen within that time. */
static const rw_row *symptom(const review *self, const char *name, int64_t within_ms) {
    const rw_row *row = rw_dict_get(&self->digest->symptoms, name);
    return row && age_of(self, row->ms) <= within_ms ? row : NULL;
}

static const rw_row *sustained(const review *self, const char *name) {
    const rw_row *row = symptom(self, name, rw_ops_fresh_ms(self->digest));
    return row && row->ms - row->first_ms >= SUSTAINED_MS ? row : NULL;
}

static void redis_down(review *self) {
    int64_t since_ms = 0;
    int count = 0;
    const json_t *outage = NULL;
    const rw_ops_process *process;
    EACH_RUNNING(process) {
        if (!process->redis_down_ms)
            continue;
        count++;
        since_ms = earlier(since_ms, process->redis_down_ms);
        outage = process->outage ? process->outage : outage;
    }
    if (count)
        raise_alert(self, since_ms, "Redis cannot be reached",
                    FORMAT("%d of %d processes cannot reach Redis%s. Running rooms play on, but "
                           "nothing is saved, and new rooms and durable commands wait.",
                           count, self->running,
                           outage ? FORMAT(" at %s (%s)", rw_record_text(outage, "address"),
                                           rw_record_text(outage, "reason"))
                                  : ""),
                    "Start it: `docker compose up -d redis`. If it is running, check the network "
                    "and the password. Do not restart room processes: they hold what is unsaved.");
}

static void redis_full(review *self) {
    const rw_row *row = symptom(self, RW_SYMPTOM_FULL, rw_ops_fresh_ms(self->digest));
    if (row)
        raise_alert(self, row->first_ms, "Redis is full",
                    "Redis has reached its maxmemory, and refuses writes. New work is refused or "
                    "waits, and nothing that was acknowledged is lost.",
                    "Give it more: `CONFIG SET maxmemory SIZE` in redis-cli, and the same in its "
                    "configuration. Do not turn on eviction, or restart room processes.");
}

static void no_timer(review *self) {
    const char *effect = "Running rooms fall back on their own clocks, but sleeping rooms do not "
                         "wake for their jobs.";
    int64_t degraded_ms = 0;
    const rw_ops_process *process;
    EACH_RUNNING(process)
    degraded_ms = earlier(degraded_ms, process->degraded_ms);
    int64_t since_ms =
        earlier(away_since(self, RW_OPS_TIMER),
                degraded_ms && age_of(self, degraded_ms) >= RESPAWN_MS ? degraded_ms : 0);
    if (since_ms && !self->services[RW_OPS_TIMER].alive)
        raise_alert(self, since_ms, "No timer is running",
                    FORMAT("%s %s", how_it_went(self, RW_OPS_TIMER), effect),
                    how_to_start(self, RW_OPS_TIMER));
    else if (since_ms && age_of(self, since_ms) >= SUSTAINED_MS)
        raise_alert(self, since_ms, "No timer answers",
                    FORMAT("A timer is running, but rooms hear nothing from it. %s", effect),
                    "Check the network between them, and then `docker compose restart timer`.");
}

/* A stack whose games have no terrain may be scaled to no workers. */
static void no_terrain_worker(review *self) {
    if (self->services[RW_OPS_TERRAIN_GEN].alive)
        return;
    int64_t starved_ms = 0;
    const rw_ops_process *process;
    EACH_RUNNING(process)
    starved_ms = earlier(starved_ms, process->starved_ms);
    int64_t since_ms = earlier(
        starved_ms, died(self, RW_OPS_TERRAIN_GEN) ? away_since(self, RW_OPS_TERRAIN_GEN) : 0);
    if (since_ms)
        raise_alert(self, since_ms, "No terrain worker is running",
                    FORMAT("%s %s", how_it_went(self, RW_OPS_TERRAIN_GEN),
                           starved_ms ? "Players are waiting for chunks of terrain."
                                      : "Players will get no new chunks of terrain."),
                    how_to_start(self, RW_OPS_TERRAIN_GEN));
}

static void service_down(review *self) {
    static const char *const effects[RW_OPS_UP] = {
        [RW_OPS_GATEWAY] = "No player can connect.",
        [RW_OPS_ROOM] = "Every room is paused, and nobody can join one.",
        [RW_OPS_SPAWN_POOL] = "Pools cannot grow, so spawns beyond a room's slots wait.",
        [RW_OPS_EVENT_ROUTER] = "Wiring does not react: its signals wait in their rooms.",
    };
    for (rw_ops_service service = 0; service < RW_OPS_UP; service++) {
        int64_t since_ms = effects[service] ? away_since(self, service) : 0;
        if (since_ms)
            raise_alert(self, since_ms,
                        FORMAT("No %s process is running", rw_ops_service_names[service]),
                        FORMAT("%s %s", how_it_went(self, service), effects[service]),
                        how_to_start(self, service));
    }
}

static void process_crashing(review *self) {
    for (rw_ops_service service = 0; service < RW_OPS_UP; service++) {
        const census *all = &self->services[service];
        const char *name = rw_ops_service_names[service];
        if (all->crashes >= CRASHES)
            raise_alert(
                self, all->first_crash_ms, FORMAT("The %s service keeps dying", name),
                FORMAT("%d of its processes have died or frozen in two minutes.", all->crashes),
                FORMAT("Search the log for %s, the last of them, to see its last records. "
                       "If they show no error, check its limit on memory.",
                       all->last_ended->instance));
    }
}

/* The first of the rooms in this state whose last change was `event`, if that is given. */
static const rw_row *find_rooms(const review *self, const char *state, const char *event,
                                size_t *count) {
    const rw_row *first = NULL, *room;
    for (rw_dict cursor = self->digest->rooms; (room = rw_dict_next(&cursor));) {
        const char *actual = rw_ops_room_state(self->digest, room);
        if (!actual || strcmp(actual, state) != 0 ||
            (event && strcmp(rw_record_text(room->fields, "event"), event) != 0))
            continue;
        ++*count;
        first = first && first->ms <= room->ms ? first : room;
    }
    return first;
}

static void room_quarantined(review *self) {
    size_t count = 0;
    const rw_row *room = find_rooms(self, "quarantined", NULL, &count);
    if (room)
        raise_alert(self, room->ms, "A room is in quarantine",
                    FORMAT("Nobody can join %s: %s.%s", room->key,
                           rw_record_text(room->fields, "reason"), and_more(self, count, "room")),
                    "`roomwire rooms` lists them. Mend the cause and run `roomwire room NAME "
                    "--unquarantine`, or give the room up with `--delete`.");
}

static void reload_failed(review *self) {
    size_t count = 0;
    const rw_row *room = find_rooms(self, "running", "reload_failed", &count);
    if (room)
        raise_alert(self, room->ms, "A room could not take an update",
                    FORMAT("%s plays on with its old version: %s.%s", room->key,
                           rw_record_text(room->fields, "reason"), and_more(self, count, "room")),
                    "Mend the migration and run `roomwire deploy DIR`, or go back with `roomwire "
                    "deploy --rollback`.");
}

static void raise_quota(review *self, int64_t since_ms, const char *prefab, const char *cause) {
    raise_alert(
        self, since_ms, FORMAT("The pool of %s is at its quota", prefab), cause,
        "If the game should have so many, raise the quota in game.yaml and run `roomwire "
        "deploy DIR`. If not, `roomwire pools` and `roomwire room NAME` show who holds them.");
}

static void pool_at_quota(review *self) {
    const rw_row *row = symptom(self, RW_SYMPTOM_QUOTA, rw_ops_fresh_ms(self->digest));
    size_t count = 0;
    while (json_is_true(json_object_get(json_array_get(self->pools, count), "at_quota")))
        count++;
    if (count) {
        const json_t *pool = json_array_get(self->pools, 0);
        const char *prefab = rw_record_text(pool, "prefab");
        double of_game = rw_record_number(pool, "game_quota");
        double of_room = rw_record_number(pool, "room_quota");
        raise_quota(self, row ? row->first_ms : self->digest->now_ms, prefab,
                    FORMAT("Spawns of %s in the game %s are refused: %.0f are in use%s%s.%s",
                           prefab, rw_record_text(pool, "game"), rw_record_number(pool, "in_use"),
                           of_room > 0 ? FORMAT(", its room_quota is %.0f", of_room) : "",
                           of_game > 0 ? FORMAT(", its game_quota is %.0f", of_game) : "",
                           and_more(self, count, "pool")));
    } else if (row && json_object_get(row->fields, "asked")) {
        /* No summary has come since, or the log has none. */
        const char *prefab = rw_record_text(row->fields, "prefab");
        raise_quota(self, row->first_ms, prefab,
                    FORMAT("The game_quota of %s is spent: the room %s asked for %.0f slots, and "
                           "got %.0f.",
                           prefab, rw_record_text(row->fields, "room"),
                           rw_record_number(row->fields, "asked"),
                           rw_record_number(row->fields, "granted")));
    }
}

static void script_failing(review *self) {
    const rw_row *row =
        symptom(self, RW_SYMPTOM_SCRIPT, RW_SCRIPT_HOLD_PERIODS * rw_ops_period_ms(self->digest));
    if (!row)
        return;
    const json_t *error = row->fields;
    const rw_row *room = rw_dict_get(&self->digest->rooms, rw_record_text(error, "room"));
    if (room && room->ms > row->ms &&
        strcmp(rw_record_text(room->fields, "event"), "room_reloaded") == 0)
        return;
    raise_alert(self, row->first_ms, "A script is failing",
                FORMAT("%s:%.0f, in %s, in the room %s: %s", rw_record_text(error, "file"),
                       rw_record_number(error, "line"), rw_record_text(error, "hook"),
                       rw_record_text(error, "room"), rw_record_text(error, "reason")),
                "Mend that line and run `roomwire deploy DIR`. If it came with an update, go back "
                "with `roomwire deploy --rollback`.");
}

/* The running process whose summary has the highest such age, if that is above `least_ms`. Only
 * those count whose summary has the field `evidence` above 0. */
static const rw_ops_process *oldest(const review *self, const char *field, const char *evidence,
                                    int64_t least_ms, int64_t *age_ms) {
    const rw_ops_process *process, *worst = NULL;
    *age_ms = least_ms;
    if (stands(self, "redis_down") || stands(self, "redis_full"))
        return NULL;
    EACH_RUNNING(process) {
        int64_t its_ms = (int64_t)rw_record_number(process->summary, field);
        if (its_ms > *age_ms && rw_record_number(process->summary, evidence) > 0) {
            *age_ms = its_ms;
            worst = process;
        }
    }
    return worst;
}

/* Age alone is no fault, since a pack may ask to be saved as seldom as once an hour. */
static void checkpoints_old(review *self) {
    int64_t age_ms = 0;
    const rw_ops_process *process =
        oldest(self, "checkpoint_age_ms", "checkpoints_failed", OLD_CHECKPOINT_MS, &age_ms);
    if (process)
        raise_alert(self, process->summary_ms - age_ms, "Rooms are not being saved",
                    FORMAT("The room process %s has failed to save a change for %.0f s. "
                           "If it dies, that much play is lost.",
                           process->instance, (double)age_ms / 1000),
                    "Search the log for checkpoint_failed, and check Redis's disk and latency. Do "
                    "not restart the room process.");
}

static void outbox_stuck(review *self) {
    int64_t age_ms = 0;
    const rw_ops_process *process =
        oldest(self, "outbox_age_ms", "outbox_pending", OLD_OUTBOX_MS, &age_ms);
    if (!process)
        return;
    const rw_row *row = symptom(self, RW_SYMPTOM_WEBHOOK, age_ms + rw_ops_fresh_ms(self->digest));
    raise_alert(self, process->summary_ms - age_ms, "An outbox is stuck",
                FORMAT("An entry has waited for %.0f s.%s", (double)age_ms / 1000,
                       row ? FORMAT(" The webhook %s is failing: %s.",
                                    rw_record_text(row->fields, "webhook"),
                                    rw_record_text(row->fields, "reason"))
                           : ""),
                row ? "Mend the receiver, or its address. Entries are kept and tried again."
                    : "Check that the webhooks' receivers answer, and that `roomwire rooms` shows "
                      "no room in quarantine. Entries are kept and tried again.");
}

static double percentile_ms(const rw_row *row, const char *field, const char *percentile) {
    return rw_record_number(json_object_get(row->fields, field), percentile) / 1000;
}

static void flushes_late(review *self) {
    const rw_row *row = stands(self, "no_timer") ? NULL : sustained(self, RW_SYMPTOM_LATE);
    if (row)
        raise_alert(self, row->first_ms, "Flushes are late",
                    FORMAT("In the room process %s the slowest 1%% of flushes start %.0f ms late "
                           "and take %.1f ms, so players see stutter.",
                           rw_record_text(row->fields, "instance"),
                           percentile_ms(row, "flush_lateness_us", "p99"),
                           percentile_ms(row, "flush_us", "p99")),
                    "If that process uses a whole core, add more: `docker compose up -d --scale "
                    "room=N room`. If not, the machine is short of CPU.");
}

static void at_capacity(review *self) {
    for (rw_ops_service service = 0; service < RW_OPS_UP; service++) {
        int64_t since_ms = 0;
        int count = 0;
        const rw_ops_process *process;
        EACH_RUNNING(process) {
            if (process->service != service || !process->at_capacity_ms)
                continue;
            count++;
            since_ms = earlier(since_ms, process->at_capacity_ms);
        }
        const char *name = rw_ops_service_names[service];
        if (count)
            raise_alert(self, since_ms, "New players are being turned away",
                        FORMAT("The %s service is at capacity in %d of its %d processes. Those "
                               "refuse new joins, so that running games stay smooth.",
                               name, count, self->services[service].alive),
                        FORMAT("If the machine has a core to spare, add a process: `docker compose "
                               "up -d --scale %s=N %s`%s. If not, it needs more CPU.",
                               name, name, service == RW_OPS_GATEWAY ? ", behind the proxy" : ""));
    }
}

static void terrain_slow(review *self) {
    const rw_row *row =
        stands(self, "no_terrain_worker") ? NULL : sustained(self, RW_SYMPTOM_SLOW_CHUNKS);
    if (row)
        raise_alert(self, row->first_ms, "Terrain is slow",
                    FORMAT("Half of all chunks take over %.1f s, and %.0f are pending.",
                           percentile_ms(row, "chunk_latency_us", "p50") / 1000,
                           rw_record_number(row->fields, "chunks_pending")),
                    "Add workers: `docker compose up -d --scale terrain-gen=N terrain-gen`.");
}

#define RULE(id, severity)                                                                         \
    { #id, severity, id }

static const struct {
    const char *id, *severity;
    void (*check)(review *self);
} rules[] = {
    RULE(redis_down, "critical"),        RULE(redis_full, "critical"),
    RULE(service_down, "critical"),      RULE(no_timer, "critical"),
    RULE(no_terrain_worker, "critical"), RULE(process_crashing, "critical"),
    RULE(checkpoints_old, "critical"),   RULE(room_quarantined, "warning"),
    RULE(script_failing, "warning"),     RULE(pool_at_quota, "warning"),
    RULE(reload_failed, "warning"),      RULE(outbox_stuck, "warning"),
    RULE(flushes_late, "warning"),       RULE(terrain_slow, "warning"),
    RULE(at_capacity, "warning"),
};

bool rw_alerts_kind(size_t kind, const char **id, const char **severity) {
    if (kind >= RW_COUNT_OF(rules))
        return false;
    *id = rules[kind].id;
    *severity = rules[kind].severity;
    return true;
}

json_t *rw_alerts_list(const rw_digest *digest, const json_t *pools) {
    review self = {digest, pools, .alerts = json_array()};
    take_census(&self);
    for (size_t kind = 0; rw_alerts_kind(kind, &self.id, &self.severity); kind++)
        rules[kind].check(&self);
    rw_arena_free(&self.arena);
    return self.alerts;
}
