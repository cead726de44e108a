/* The figures that a room process logs every few seconds. See docs/logs.md. */
#include "host/hosted.h"

#include "base/assert.h"
#include "links/chunks.h"

enum {
    ROOM_RECORDS_MAX = 20,
    POOL_RECORDS_MAX = 40,
};

typedef struct {
    const rw_hosted *hosted;
    bool troubled;
    size_t players;
    uint64_t script_errors;
    int64_t checkpoint_age_ms, outbox_age_ms;
} room_load;

/* One prefab, in all of this process's rooms of one game. */
typedef struct {
    const char *game;
    const rw_prefab *prefab;
    uint64_t rooms, rooms_at_quota, in_use, granted, waiting, refused;
} pool_load;

typedef struct {
    RW_VEC(room_load) rooms;
    RW_VEC(pool_load) pools;
    size_t players, entities, jobs, outbox;
    int64_t checkpoint_age_ms, outbox_age_ms;
    uint64_t pool_in_use, pool_granted, pools_at_quota;
} survey;

static pool_load *pool_load_of(survey *all, const char *game, const rw_prefab *prefab) {
    RW_EACH (load, all->pools)
        if (load->prefab == prefab ||
            (strcmp(load->prefab->name, prefab->name) == 0 && strcmp(load->game, game) == 0))
            return load;
    RW_PUSH(all->pools, (pool_load){game, prefab});
    return &all->pools.items[all->pools.count - 1];
}

static void survey_pools(survey *all, rw_scene *scene) {
    RW_EACH (prefab, scene->pack->prefabs) {
        rw_pool *pool = &scene->pools.by_prefab[prefab->index];
        if (!prefab->pool)
            continue;
        pool_load *load = pool_load_of(all, scene->pack->name, prefab);
        bool at_quota = pool->refused || (pool->capped && pool->in_use >= pool->granted);
        all->pools_at_quota += at_quota && !load->rooms_at_quota;
        all->pool_in_use += pool->in_use;
        all->pool_granted += pool->granted;
        load->rooms++;
        load->rooms_at_quota += at_quota;
        load->in_use += pool->in_use;
        load->granted += pool->granted;
        load->waiting += pool->waiting.count;
        load->refused += pool->refused;
        pool->refused = 0;
    }
}

static void survey_room(survey *all, const rw_hosted *hosted) {
    rw_scene *scene = &hosted->room->scene;
    int64_t changed_us = hosted->saving_us ? hosted->saving_us : hosted->unsaved_us;
    room_load load = {
        .hosted = hosted,
        .troubled = scene->script_errors || hosted->write_failing,
        .players = hosted->room->players.seated.count,
        .script_errors = scene->script_errors,
        .checkpoint_age_ms = changed_us ? (scene->env->port->now_us - changed_us) / RW_MS : 0,
        .outbox_age_ms = rw_outbox_age_ms(scene),
    };
    scene->script_errors = 0;
    RW_PUSH(all->rooms, load);
    all->players += load.players;
    all->entities += scene->world.by_id.count;
    all->jobs += scene->jobs.by_id.count;
    all->outbox += scene->outbox.count;
    all->checkpoint_age_ms = RW_MAX(all->checkpoint_age_ms, load.checkpoint_age_ms);
    all->outbox_age_ms = RW_MAX(all->outbox_age_ms, load.outbox_age_ms);
    survey_pools(all, scene);
}

static int larger_first(uint64_t a, uint64_t b) {
    return (a < b) - (a > b);
}

static int compare_rooms(const void *left, const void *right) {
    const room_load *a = left, *b = right;
    int order = larger_first(a->troubled, b->troubled);
    order = order ? order : larger_first(a->players, b->players);
    return order ? order : strcmp(a->hosted->id, b->hosted->id);
}

static int compare_pools(const void *left, const void *right) {
    const pool_load *a = left, *b = right;
    int order = larger_first(a->rooms_at_quota, b->rooms_at_quota);
    return order ? order : larger_first(a->in_use, b->in_use);
}

/* These two return how many they left out. */
static size_t log_rooms(survey *all) {
    size_t count = RW_MIN(all->rooms.count, (size_t)ROOM_RECORDS_MAX);
    if (count)
        qsort(all->rooms.items, all->rooms.count, sizeof *all->rooms.items, compare_rooms);
    for (size_t i = 0; i < count; i++) {
        const room_load *load = &all->rooms.items[i];
        const rw_scene *scene = &load->hosted->room->scene;
        RW_LOG_INFO("room_load", RW_ROOM_FIELDS(scene), RW_TEXT("kind", scene->kind->name),
                    RW_INT("players", load->players), RW_INT("entities", scene->world.by_id.count),
                    RW_INT("jobs_pending", scene->jobs.by_id.count),
                    RW_INT("checkpoint_age_ms", load->checkpoint_age_ms),
                    RW_INT("outbox_pending", scene->outbox.count),
                    RW_INT("outbox_age_ms", load->outbox_age_ms),
                    RW_INT("script_errors", load->script_errors));
    }
    return all->rooms.count - count;
}

static size_t log_pools(survey *all) {
    size_t count = RW_MIN(all->pools.count, (size_t)POOL_RECORDS_MAX);
    if (count)
        qsort(all->pools.items, all->pools.count, sizeof *all->pools.items, compare_pools);
    for (size_t i = 0; i < count; i++) {
        const pool_load *load = &all->pools.items[i];
        RW_LOG_INFO("pool_load", RW_TEXT("game", load->game), RW_TEXT("prefab", load->prefab->name),
                    RW_INT("rooms", load->rooms), RW_INT("in_use", load->in_use),
                    RW_INT("granted", load->granted), RW_INT("waiting", load->waiting),
                    RW_INT("refused", load->refused),
                    RW_INT("room_quota", load->prefab->pool->room_quota),
                    RW_INT("game_quota", load->prefab->pool->game_quota),
                    RW_BOOL("at_quota", load->rooms_at_quota > 0),
                    RW_INT("rooms_at_quota", load->rooms_at_quota));
    }
    return all->pools.count - count;
}

#define COUNT(name) RW_INT(#name, counts->name)
#define HISTOGRAM(name) RW_HISTOGRAM(#name, &counts->name)

void rw_host_summary(void *core) {
    rw_host *host = core;
    survey all = {0};
    rw_dict cursor = host->rooms;
    for (const rw_hosted *hosted; (hosted = rw_dict_next(&cursor));)
        if (hosted->room)
            survey_room(&all, hosted);
    size_t rooms_omitted = log_rooms(&all);
    size_t pools_omitted = log_pools(&all);
    rw_room_counts *counts = &host->env.counts;
    rw_chunk_levels chunks = rw_chunks_levels(host->env.chunks);
    rw_chunks_summary(host->env.chunks);
    rw_call_counts calls = rw_calls_take_counts(host->env.calls);
    RW_LOG_INFO(
        "summary", RW_INT("rooms", host->running), RW_INT("players", all.players),
        RW_INT("entities", all.entities), RW_INT("jobs_pending", all.jobs),
        RW_BOOL("degraded", host->env.degraded), COUNT(flushes_from_timer), COUNT(flushes_local),
        COUNT(flushes_skipped), HISTOGRAM(flush_lateness_us), HISTOGRAM(flush_us), COUNT(queue_max),
        COUNT(jobs_scheduled), COUNT(jobs_refused), COUNT(jobs_from_timer), COUNT(jobs_local),
        HISTOGRAM(job_lateness_us), COUNT(commands), COUNT(commands_rejected), COUNT(inputs),
        COUNT(traffic_dropped), COUNT(spawns), COUNT(spawns_waited), COUNT(spawns_refused),
        RW_INT("pool_in_use", all.pool_in_use), RW_INT("pool_granted", all.pool_granted),
        RW_INT("pools_at_quota", all.pools_at_quota), COUNT(signals), COUNT(signals_dropped),
        COUNT(deliveries), COUNT(chunks_asked), COUNT(chunks_shared), COUNT(chunks_sent),
        COUNT(chunks_cancelled), RW_INT("chunks_pending", chunks.pending),
        RW_INT("chunks_queued", chunks.queued), RW_INT("chunk_cache_bytes", chunks.bytes),
        RW_INT("workers", chunks.workers), HISTOGRAM(chunk_latency_us), COUNT(snapshots),
        COUNT(output_bytes), COUNT(outputs_lost), COUNT(checkpoints),
        RW_INT("checkpoint_age_ms", all.checkpoint_age_ms), COUNT(checkpoint_bytes),
        COUNT(checkpoints_failed), COUNT(reloads), COUNT(reloads_failed), COUNT(script_errors),
        HISTOGRAM(checkpoint_latency_us), RW_INT("outbox_pending", all.outbox),
        RW_INT("outbox_age_ms", all.outbox_age_ms), COUNT(webhooks_delivered),
        COUNT(webhooks_failed), COUNT(webhooks_abandoned), COUNT(messages_sent),
        COUNT(messages_dropped), RW_INT("calls_pending", calls.pending),
        RW_INT("calls_resent", calls.resent), RW_INT("rooms_omitted", rooms_omitted),
        RW_INT("pools_omitted", pools_omitted));
    *counts = (rw_room_counts){0};
    RW_FREE(all.rooms);
    RW_FREE(all.pools);
}
