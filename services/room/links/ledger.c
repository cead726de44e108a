#include "links/ledger.h"

#include "base/assert.h"
#include "base/memory.h"
#include "links/scene.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <stdio.h>

#define KEPT_MS_MIN (INT64_C(10) * 60 * 1000)
#define KEPT_MS_MAX (INT64_C(7) * 24 * 60 * 60 * 1000)
#define LINGER_MS 15000

enum {
    ORIGIN_TEXT_BYTES = 17
};

/* It stays encoded, since it is read again only for a repeat. */
typedef struct {
    char *key;
    uint64_t content;
    int64_t applied_ms;
    rw_buffer reply;
} result;

static const char *origin_text(uint64_t origin, char text[ORIGIN_TEXT_BYTES]) {
    snprintf(text, ORIGIN_TEXT_BYTES, "%" PRIx64, origin);
    return text;
}

static void *oldest_of(rw_dict dict) {
    return rw_dict_next(&dict);
}

static bool may_forget(const rw_scene *scene, int64_t applied_ms, bool full) {
    return scene->utc_ms - applied_ms >= (full ? KEPT_MS_MIN : KEPT_MS_MAX);
}

static void forget_sender(rw_ledger *ledger, RwStore__LedgerSender *sender) {
    char text[ORIGIN_TEXT_BYTES];
    ledger->forgotten_ms = RW_MAX(ledger->forgotten_ms, sender->created_ms);
    free(rw_dict_remove(&ledger->senders, origin_text(sender->origin, text)));
}

static bool senders_full(const rw_ledger *ledger) {
    return rw_dict_count(&ledger->senders) >= RW_LEDGER_ITEMS_MAX;
}

bool rw_ledger_admit_sender(rw_scene *scene, uint64_t origin) {
    rw_ledger *ledger = &scene->ledger;
    char text[ORIGIN_TEXT_BYTES];
    if (rw_dict_get(&ledger->senders, origin_text(origin, text)))
        return true;
    RwStore__LedgerSender *oldest;
    while ((oldest = oldest_of(ledger->senders)) &&
           may_forget(scene, oldest->applied_ms, senders_full(ledger)))
        forget_sender(ledger, oldest);
    return !senders_full(ledger);
}

/* Makes it the most recently used. */
static void put_sender(rw_ledger *ledger, uint64_t origin, uint64_t sequence, int64_t created_ms,
                       int64_t applied_ms) {
    char text[ORIGIN_TEXT_BYTES];
    RwStore__LedgerSender *sender = rw_dict_remove(&ledger->senders, origin_text(origin, text));
    if (!sender) {
        sender = RW_NEW(RwStore__LedgerSender);
        rw_store__ledger_sender__init(sender);
    }
    sender->origin = origin;
    sender->sequence = sequence;
    sender->created_ms = RW_MAX(sender->created_ms, created_ms);
    sender->applied_ms = applied_ms;
    rw_dict_put(&ledger->senders, text, sender);
}

bool rw_ledger_has_letter(const rw_scene *scene, uint64_t origin, uint64_t sequence) {
    char text[ORIGIN_TEXT_BYTES];
    const RwStore__LedgerSender *known =
        rw_dict_get(&scene->ledger.senders, origin_text(origin, text));
    return known && sequence <= known->sequence;
}

bool rw_ledger_note_letter(rw_scene *scene, uint64_t origin, uint64_t sequence,
                           int64_t created_ms) {
    rw_ledger *ledger = &scene->ledger;
    char text[ORIGIN_TEXT_BYTES];
    bool known = rw_dict_get(&ledger->senders, origin_text(origin, text)) != NULL;
    /* It is not recorded, since its sender's later messages must meet the same test. */
    if (!known && ledger->forgotten_ms && created_ms <= ledger->forgotten_ms)
        return false;
    put_sender(ledger, origin, sequence, created_ms, scene->utc_ms);
    return true;
}

static RwStore__LedgerResult *describe_result(const result *kept, rw_arena *arena) {
    RwStore__LedgerResult *stored = rw_wire_new(&rw_store__ledger_result__descriptor, arena);
    stored->key = kept->key;
    stored->content = kept->content;
    stored->applied_ms = kept->applied_ms;
    stored->reply = rw_wire_field(rw_buffer_bytes(&kept->reply));
    return stored;
}

const RwStore__LedgerResult *rw_ledger_result(rw_scene *scene, const char *key) {
    const result *kept = rw_dict_get(&scene->ledger.results, key);
    return kept ? describe_result(kept, &scene->env->scratch) : NULL;
}

static void forget_result(rw_ledger *ledger, result *kept) {
    rw_dict_remove(&ledger->results, kept->key);
    ledger->result_bytes -= kept->reply.length;
    rw_buffer_free(&kept->reply);
    free(kept->key);
    free(kept);
}

static bool results_full(const rw_ledger *ledger) {
    return rw_dict_count(&ledger->results) >= RW_LEDGER_ITEMS_MAX ||
           ledger->result_bytes + RW_LEDGER_REPLY_BYTES_MAX > RW_LEDGER_RESULT_BYTES_MAX;
}

bool rw_ledger_admit_result(rw_scene *scene) {
    rw_ledger *ledger = &scene->ledger;
    result *oldest;
    while ((oldest = oldest_of(ledger->results)) &&
           may_forget(scene, oldest->applied_ms, results_full(ledger)))
        forget_result(ledger, oldest);
    return !results_full(ledger);
}

static void put_result(rw_ledger *ledger, const char *key, uint64_t content, int64_t applied_ms,
                       rw_bytes reply) {
    result *kept = RW_NEW(result);
    *kept = (result){rw_strdup(key), content, applied_ms};
    rw_buffer_append(&kept->reply, reply.data, reply.length);
    rw_dict_put(&ledger->results, key, kept);
    ledger->result_bytes += reply.length;
}

void rw_ledger_note_result(rw_scene *scene, const char *key, uint64_t content,
                           RwClient__Reply *reply) {
    if (protobuf_c_message_get_packed_size(&reply->base) > RW_LEDGER_REPLY_BYTES_MAX) {
        reply->value = NULL;
        reply->message = "its reply is too large to keep";
    }
    put_result(&scene->ledger, key, content, scene->utc_ms,
               rw_wire_encode(&reply->base, &scene->env->scratch));
}

bool rw_ledger_can_hold(const rw_scene *scene, rw_peer peer, uint64_t key) {
    RW_EACH (held, scene->ledger.held)
        if (held->peer == peer && held->key == key)
            return false;
    return scene->ledger.held.count < RW_LEDGER_HELD_MAX;
}

void rw_ledger_hold(rw_scene *scene, rw_peer peer, uint64_t key, const ProtobufCMessage *answer) {
    rw_ledger_held held = {peer, key, scene->checkpoints_taken + 1};
    rw_wire_append(&held.answer, answer);
    RW_PUSH(scene->ledger.held, held);
    scene->urgent = true;
}

/* Puts off the room's end, which would lose the ledger, for long enough that a caller who has lost
 * its answer or its process can ask again. */
static void linger(rw_scene *scene) {
    rw_ledger *ledger = &scene->ledger;
    if (rw_dict_count(&ledger->senders) || rw_dict_count(&ledger->results))
        ledger->linger_until_ms = scene->time_ms + LINGER_MS;
}

void rw_ledger_saved(rw_scene *scene) {
    size_t sent = 0;
    RW_EACH (held, scene->ledger.held) {
        if (held->checkpoint > scene->checkpoints_saved)
            break;
        rw_port_answer_bytes(scene->env->port, held->peer, RW_LANE_FLUSH, held->key,
                             rw_buffer_bytes(&held->answer));
        rw_buffer_free(&held->answer);
        sent++;
    }
    RW_ERASE(scene->ledger.held, 0, sent);
    if (sent)
        linger(scene);
}

bool rw_ledger_keeps_awake(const rw_scene *scene, bool ending) {
    return scene->ledger.held.count || (ending && scene->time_ms < scene->ledger.linger_until_ms);
}

RwStore__Ledger *rw_ledger_save(const rw_scene *scene, rw_arena *arena) {
    const rw_ledger *ledger = &scene->ledger;
    RwStore__Ledger *saved = rw_wire_new(&rw_store__ledger__descriptor, arena);
    saved->forgotten_ms = ledger->forgotten_ms;
    saved->senders = RW_ARENA_NEW(arena, RwStore__LedgerSender *, rw_dict_count(&ledger->senders));
    saved->results = RW_ARENA_NEW(arena, RwStore__LedgerResult *, rw_dict_count(&ledger->results));
    rw_dict cursor = ledger->senders;
    for (RwStore__LedgerSender *sender; (sender = rw_dict_next(&cursor));)
        saved->senders[saved->n_senders++] = sender;
    cursor = ledger->results;
    for (const result *kept; (kept = rw_dict_next(&cursor));)
        saved->results[saved->n_results++] = describe_result(kept, arena);
    return saved;
}

const char *rw_ledger_load(rw_scene *scene, const RwStore__Ledger *saved) {
    rw_ledger *ledger = &scene->ledger;
    ledger->forgotten_ms = saved->forgotten_ms;
    for (size_t i = 0; i < saved->n_senders; i++) {
        const RwStore__LedgerSender *sender = saved->senders[i];
        if (senders_full(ledger) || !rw_time_ms_valid(sender->applied_ms))
            return "a sender in its ledger is damaged";
        put_sender(ledger, sender->origin, sender->sequence, sender->created_ms,
                   sender->applied_ms);
    }
    for (size_t i = 0; i < saved->n_results; i++) {
        const RwStore__LedgerResult *stored = saved->results[i];
        if (results_full(ledger) || !rw_time_ms_valid(stored->applied_ms) ||
            stored->reply.len > RW_LEDGER_REPLY_BYTES_MAX ||
            rw_dict_get(&ledger->results, stored->key))
            return "a result in its ledger is damaged";
        put_result(ledger, stored->key, stored->content, stored->applied_ms,
                   rw_wire_bytes(stored->reply));
    }
    /* Its callers may have been down for as long as it was. */
    linger(scene);
    return NULL;
}

void rw_ledger_free(rw_scene *scene) {
    rw_ledger *ledger = &scene->ledger;
    for (RwStore__LedgerSender *sender; (sender = oldest_of(ledger->senders));)
        forget_sender(ledger, sender);
    for (result *kept; (kept = oldest_of(ledger->results));)
        forget_result(ledger, kept);
    RW_EACH (held, ledger->held)
        rw_buffer_free(&held->answer);
    RW_FREE(ledger->held);
}
