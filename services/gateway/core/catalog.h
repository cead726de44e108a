/* What gateways share through Redis: the games on offer, and the key that signs tokens.
 * Whatever this gateway knows and Redis has lost is written again. */
#pragma once
#include "base/dict.h"
#include "core/tokens.h"
#include "pack/cache.h"

/* A game that this gateway was started with. */
typedef struct {
    rw_buffer bundle;
    rw_pack *pack;
} rw_publication;

typedef RW_VEC(rw_publication) rw_publications;

typedef struct {
    char *name;
    char hash[RW_PACK_HASH_BYTES]; /* of the pack that Redis names */
    /* NULL until one has loaded. It stays the old pack while a new one loads. */
    const rw_pack *pack;
    bool loading;
    uint64_t listed_in; /* the last sync that named it */
} rw_game;

typedef struct {
    rw_port *port;
    const rw_publications *publications;
    rw_packs *packs;
    rw_dict games; /* rw_game by name */
    rw_token_key key;
    bool has_key;
    /* The highest room epoch seen. Redis's counter is kept from falling below it. */
    uint64_t epoch_seen;
    bool announced; /* every publication has been offered once, in place of the current pack */
    bool published; /* and the last sync found them all */
    bool publish_failed;
    size_t requests; /* in flight */
    uint64_t syncs;
    int64_t sync_us;
} rw_catalog;

void rw_catalog_open(rw_catalog *catalog, rw_port *port, const rw_publications *publications,
                     const rw_token_key *fresh_key);
void rw_catalog_close(rw_catalog *catalog);
/* Returns when the next step is needed. */
int64_t rw_catalog_step(rw_catalog *catalog);
/* Everything is published, and no game waits for its first pack. */
bool rw_catalog_ready(const rw_catalog *catalog);

enum {
    RW_PUBLISH_FIRST_EDIT = 3, /* where graphs' names start in a reply of pack_publish.lua */
};

/* pack_publish.lua says what these mean. */
typedef struct {
    const rw_pack *pack;
    rw_bytes bundle; /* empty if Redis has it */
    const char *source;
    bool force;
    const char *replaces;
    const char *losses; /* that `force` accepts, each after a line break; or NULL */
    const char *graphs; /* their revisions, likewise */
    bool discard_edits;
} rw_publish_def;

/* For `graphs`, from a bundle that loads. */
const char *rw_catalog_revisions(rw_bytes bundle, rw_arena *arena);
/* The script's arguments, in the arena. They borrow the bundle. */
const rw_bytes *rw_catalog_arguments(const rw_publish_def *def, size_t *count, rw_arena *arena);
/* For its reply "published": logs that, and has this gateway and the rooms look at once. */
void rw_catalog_published(rw_catalog *catalog, const rw_reply *reply, const char *source);
