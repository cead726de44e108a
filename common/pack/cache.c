#include "pack/cache.h"

#include "base/assert.h"
#include "base/dict.h"
#include "base/log.h"
#include "base/memory.h"
#include "store/scripts.h"

enum {
    IDLE_PACKS_MAX = 4, /* beyond this, the one unused for longest is unloaded */
};

/* How long an outcome stands before Redis is asked again. */
#define UNAVAILABLE_US (500 * RW_MS)
#define MISSING_US (2 * RW_SECOND) /* a gateway may be about to publish it */
#define UNLOADABLE_US (60 * RW_SECOND)
/* A pack that has just arrived is not idle, or a burst would unload packs before their first use.
 */
#define UNCLAIMED_US (10 * RW_SECOND)

typedef struct {
    rw_packs *packs;
    char *hash;
    rw_pack_status status;
    rw_pack *pack;
    size_t users;
    int64_t kept_until_us;
    uint64_t last_use;
} entry;

struct rw_packs {
    rw_port *port;
    rw_dict entries; /* by hash */
    uint64_t uses;
    rw_pack *(*load)(rw_bytes bundle, const char *folder, rw_problems *problems);
};

rw_packs *rw_packs_create(rw_port *port) {
    rw_packs *packs = RW_NEW(rw_packs);
    packs->port = port;
    packs->load = rw_pack_load;
    return packs;
}

rw_packs *rw_packs_create_to_serve(rw_port *port) {
    rw_packs *packs = rw_packs_create(port);
    packs->load = rw_pack_load_to_serve;
    return packs;
}

static void forget(entry *e) {
    rw_dict_remove(&e->packs->entries, e->hash);
    rw_pack_destroy(&e->pack);
    free(e->hash);
    free(e);
}

void rw_packs_destroy(rw_packs **packs) {
    if (!*packs)
        return;
    rw_dict cursor = (*packs)->entries;
    for (entry *e; (e = rw_dict_next(&cursor));)
        forget(e);
    rw_dict_free(&(*packs)->entries);
    free(*packs);
    *packs = NULL;
}

static bool expendable(const entry *e) {
    return e->status != RW_PACK_PENDING && !e->users && e->packs->port->now_us >= e->kept_until_us;
}

static void trim(rw_packs *packs) {
    for (;;) {
        entry *oldest = NULL;
        size_t idle = 0;
        rw_dict cursor = packs->entries;
        for (entry *e; (e = rw_dict_next(&cursor));) {
            if (!expendable(e))
                continue;
            if (!e->pack)
                forget(e);
            else if (idle++ == 0 || e->last_use < oldest->last_use)
                oldest = e;
        }
        if (idle <= IDLE_PACKS_MAX)
            return;
        forget(oldest);
    }
}

static void settle(entry *e, rw_pack_status status, int64_t for_us) {
    e->status = status;
    e->kept_until_us = e->packs->port->now_us + for_us;
    e->last_use = ++e->packs->uses;
}

static void give_up(entry *e, const char *reason, int64_t for_us) {
    RW_LOG_ERROR("pack_broken", RW_TEXT("pack", e->hash), RW_TEXT("reason", reason));
    settle(e, RW_PACK_BROKEN, for_us);
}

static void load(entry *e, rw_bytes bundle) {
    rw_problems problems = {0};
    e->pack = e->packs->load(bundle, "", &problems);
    if (!e->pack) {
        const rw_problem *first = problems.items;
        rw_buffer reason = {0};
        rw_buffer_format(&reason, "%s:%u:%u: %s", first->file, first->line, first->column,
                         first->message);
        give_up(e, (const char *)reason.data, UNLOADABLE_US);
        rw_buffer_free(&reason);
    } else if (strcmp(e->pack->hash, e->hash) != 0) {
        rw_pack_destroy(&e->pack);
        give_up(e, "the stored bytes have another hash", UNLOADABLE_US);
    } else {
        RW_LOG_INFO("pack_loaded", RW_TEXT("pack", e->hash), RW_TEXT("game", e->pack->name),
                    RW_INT("bytes", bundle.length));
        settle(e, RW_PACK_READY, UNCLAIMED_US);
    }
    rw_problems_free(&problems);
}

static void on_reply(void *user, const rw_reply *reply) {
    entry *e = user;
    if (reply->kind == RW_REPLY_FAILED)
        settle(e, RW_PACK_UNAVAILABLE, UNAVAILABLE_US);
    else if (reply->kind == RW_REPLY_TEXT)
        load(e, reply->text);
    else
        give_up(e, "Redis has no such pack", MISSING_US);
}

static void fetch(rw_packs *packs, const char *hash) {
    entry *e = RW_NEW(entry);
    *e = (entry){.packs = packs, .hash = rw_strdup(hash), .status = RW_PACK_PENDING};
    rw_dict_put(&packs->entries, hash, e);
    rw_bytes argument = rw_bytes_of_text(hash);
    packs->port->store(packs->port, &rw_script_pack_get, &argument, 1, on_reply, e);
}

rw_pack_status rw_packs_acquire(rw_packs *packs, const char *hash, const rw_pack **pack) {
    entry *e = rw_dict_get(&packs->entries, hash);
    if (!e || (!e->pack && expendable(e))) {
        trim(packs);
        if (!packs->port->store_up)
            return RW_PACK_UNAVAILABLE;
        fetch(packs, hash);
        return RW_PACK_PENDING;
    }
    if (e->pack) {
        e->users++;
        *pack = e->pack;
    }
    return e->status;
}

void rw_packs_release(rw_packs *packs, const rw_pack **pack) {
    if (!*pack)
        return;
    entry *e = rw_dict_get(&packs->entries, (*pack)->hash);
    RW_ASSERT(e && e->users);
    *pack = NULL;
    if (--e->users)
        return;
    settle(e, RW_PACK_READY, 0);
    trim(packs);
}
