/* Sending the outbox's entries, and what follows from each outcome.
 *
 * Webhooks are independent of one another. A room has one call in flight to each receiver, with the
 * oldest messages for it, so the receiver need only remember the last sequence that it applied. */
#include "links/outbox.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/random.h"
#include "links/outbox_entry.h"
#include "pack/webhooks.h"
#include "roomwire/bus/v1/session.pb-c.h"
#include "wire/wire.h"

#include <inttypes.h>

#define CODE(name) RW_CLIENT__ERROR_CODE__ERROR_CODE_##name
/* The answer waits for a flush and a checkpoint, and perhaps for the room to wake. */
#define RECEIPT_WAIT_US RW_SECOND
#define MESSAGE_GIVE_UP_MS (INT64_C(7) * 24 * 60 * 60 * 1000)

enum {
    /* In flight from one room; the rest wait their turn. */
    POSTS_MAX = 8, /* for each name, so that a receiver that hangs holds up no other */
    CALLS_MAX = 64,
    /* In one call. */
    BATCH_MESSAGES_MAX = 256,
    BATCH_BYTES_MAX = RW_OUTBOX_BODY_BYTES_MAX,

    WEBHOOK_PAUSE_MS_MIN = 500,
    MESSAGE_PAUSE_MS_MIN = 20,
    PAUSE_MS_MAX = 5 * 60 * 1000,
    AWAKE_MS_MAX = 10 * 1000, /* a room may sleep through a longer pause */
};

static bool is_saved(const rw_outbox_entry *entry) {
    return entry->checkpoint && entry->checkpoint <= entry->scene->checkpoints_saved;
}

/* The pause doubles, and is cut by up to a quarter so that rooms do not all try again together.
 * False if it is time to give up instead. */
static bool back_off(rw_outbox_entry *entry, int64_t first_ms, int64_t give_up_ms,
                     const char *reason) {
    rw_scene *scene = entry->scene;
    RwStore__OutboxEntry *stored = &entry->stored;
    int64_t pause_ms = RW_MIN(first_ms << RW_MIN(stored->failures, 20U), PAUSE_MS_MAX);
    uint64_t chance = rw_mix(rw_mix(scene->affinity + stored->sequence) + stored->failures);
    pause_ms -= (int64_t)(chance % (uint64_t)(pause_ms / 4));
    int64_t last_ms = stored->created_ms + give_up_ms;
    stored->failures++;
    stored->next_ms = RW_MIN(scene->utc_ms + pause_ms, last_ms);
    free((char *)stored->last_failure);
    stored->last_failure = rw_strdup(reason);
    scene->dirty = true;
    return scene->utc_ms < last_ms;
}

/* The sooner a checkpoint lacks the entry, the fewer repeats a takeover causes. */
static void settle(rw_outbox_entry *entry) {
    entry->scene->urgent = true;
    rw_outbox_remove(entry);
}

/* NULL unless that entry awaits an outcome. */
static rw_outbox_entry *find_in_flight(const rw_scene *scene, uint64_t sequence) {
    rw_outbox_entry *entry = rw_map_get(&scene->outbox.by_sequence, sequence);
    return entry && entry->in_flight ? entry : NULL;
}

#define WEBHOOK_FIELDS(entry)                                                                      \
    RW_ROOM_FIELDS((entry)->scene), RW_TEXT("webhook", (entry)->stored.target),                    \
        RW_TEXT("key", (entry)->stored.key), RW_INT("failures", (entry)->stored.failures)

static void abandon_webhook(rw_outbox_entry *entry, const char *reason) {
    RW_LOG_ERROR("webhook_abandoned", WEBHOOK_FIELDS(entry), RW_TEXT("reason", reason));
    entry->scene->env->counts.webhooks_abandoned++;
    settle(entry);
}

static void on_posted(void *user, unsigned status, const char *failure) {
    rw_outbox_entry *entry = user;
    entry->post = 0;
    rw_queue_push(&entry->scene->queue, (rw_arrival){RW_ARRIVAL_POSTED, .a = entry->stored.sequence,
                                                     status, rw_bytes_of_text(failure)});
}

/* It is looked up each time, so that a new version of the pack can correct the URL. */
static const rw_webhook_def *webhook_of(const rw_outbox_entry *entry) {
    const rw_scene *scene = entry->scene;
    const rw_pack *newer = scene->outbox.newer_pack;
    const rw_webhook_def *def = newer ? rw_pack_webhook(newer, entry->stored.target) : NULL;
    return def ? def : rw_pack_webhook(scene->pack, entry->stored.target);
}

/* How many of the room's webhooks of this entry's name are in flight. */
static uint32_t *posts_of(const rw_outbox_entry *entry) {
    rw_dict *posts = &entry->scene->outbox.posts_by_name;
    uint32_t *count = rw_dict_get(posts, entry->stored.target);
    if (!count)
        rw_dict_put(posts, entry->stored.target, count = RW_NEW(uint32_t));
    return count;
}

static void post_webhook(rw_outbox_entry *entry) {
    rw_scene *scene = entry->scene;
    rw_port *port = scene->env->port;
    const rw_webhook_def *def = webhook_of(entry);
    if (!def) {
        abandon_webhook(entry, "the pack no longer names it");
        return;
    }
    entry->post =
        port->post(port, &(rw_post_def){def->url, entry->stored.key,
                                        rw_wire_bytes(entry->stored.body), on_posted, entry});
    entry->in_flight = entry->post != 0;
    *posts_of(entry) += entry->in_flight;
}

void rw_outbox_posted(rw_scene *scene, const rw_arrival *arrival) {
    rw_outbox_entry *entry = find_in_flight(scene, arrival->a);
    if (!entry)
        return;
    entry->in_flight = 0;
    --*posts_of(entry);
    if (arrival->b / 100 == 2) {
        RW_LOG_INFO("webhook_delivered", WEBHOOK_FIELDS(entry));
        scene->env->counts.webhooks_delivered++;
        settle(entry);
        return;
    }
    const char *reason = arrival->payload.length ? (const char *)arrival->payload.data : "";
    if (arrival->b)
        reason =
            rw_arena_format(&scene->env->scratch, "the receiver answered %" PRIu64 "%s", arrival->b,
                            arrival->b / 100 == 3 ? ", and redirects are not followed" : "");
    scene->env->counts.webhooks_failed++;
    int64_t give_up_ms = webhook_of(entry)->give_up_ms;
    if (back_off(entry, WEBHOOK_PAUSE_MS_MIN, give_up_ms, reason))
        RW_LOG_WARN("webhook_failed", WEBHOOK_FIELDS(entry), RW_TEXT("reason", reason),
                    RW_INT("retry_ms", entry->stored.next_ms - scene->utc_ms));
    else
        abandon_webhook(entry, reason);
}

static void on_receipt(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_outbox_entry *entry = user;
    entry->call = 0;
    rw_queue_push(
        &entry->scene->queue,
        (rw_arrival){RW_ARRIVAL_RECEIPT, .a = entry->stored.sequence, .payload = payload});
}

static const rw_call_type mail_call = {RW_SERVICE_ROOM, .answered = on_receipt};

/* After a failure the first goes alone, so that it does not answer for those behind it. */
static void fill_mail(const rw_outbox_entry *first, RwBus__Mail *mail, rw_arena *arena) {
    size_t count_max = first->stored.failures ? 1 : BATCH_MESSAGES_MAX;
    size_t bytes = 0;
    mail->letters = RW_ARENA_NEW(arena, RwBus__Letter *, count_max);
    for (const rw_outbox_entry *entry = first; entry && is_saved(entry); entry = entry->follower) {
        bytes += entry->stored.body.len;
        if (mail->n_letters == count_max || bytes > BATCH_BYTES_MAX ||
            strcmp(entry->stored.kind, first->stored.kind) != 0)
            return;
        RwBus__Letter *letter = rw_wire_new(&rw_bus__letter__descriptor, arena);
        letter->sequence = entry->stored.sequence;
        letter->created_ms = entry->stored.created_ms;
        letter->command = entry->stored.command;
        letter->arguments = entry->stored.body;
        mail->letters[mail->n_letters++] = letter;
    }
}

static void send_messages(rw_outbox_entry *first) {
    rw_scene *scene = first->scene;
    rw_env *env = scene->env;
    RwBus__Mail mail = RW_BUS__MAIL__INIT;
    mail.from = strchr(scene->id, '/') + 1;
    mail.origin = scene->outbox.origin;
    mail.pack = scene->pack->hash;
    fill_mail(first, &mail, &env->scratch);
    RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    spec.kind = first->stored.kind;
    RwBus__RoomRequest request = RW_BUS__ROOM_REQUEST__INIT;
    request.room = rw_arena_format(&env->scratch, "%.*s%s", (int)(mail.from - scene->id), scene->id,
                                   first->stored.target);
    request.create = *spec.kind ? &spec : NULL;
    request.body_case = RW_BUS__ROOM_REQUEST__BODY_MAIL;
    request.mail = &mail;
    rw_call_def def = {&mail_call,
                       &request.base,
                       env->port->now_us + RECEIPT_WAIT_US,
                       rw_bytes_hash(rw_bytes_of_text(request.room)),
                       first->owner,
                       first};
    first->call = rw_call_start(env->calls, &def);
    first->in_flight = first->call ? (uint32_t)mail.n_letters : 0;
    scene->outbox.calls += first->call != 0;
}

/* `refusal` is NULL if they have arrived. */
static void settle_messages(rw_outbox_entry *entry, uint32_t count, const char *refusal) {
    rw_scene *scene = entry->scene;
    for (; count > 0; count--) {
        rw_outbox_entry *follower = entry->follower;
        if (refusal)
            RW_LOG_ERROR("message_dropped", RW_ROOM_FIELDS(scene),
                         RW_TEXT("to", entry->stored.target),
                         RW_TEXT("command", entry->stored.command), RW_TEXT("reason", refusal));
        ++*(refusal ? &scene->env->counts.messages_dropped : &scene->env->counts.messages_sent);
        settle(entry);
        entry = follower;
    }
}

/* An operator can release a room from quarantine, and a gateway puts back a game that is lost. */
static bool may_pass(RwClient__ErrorCode code) {
    return code == CODE(UNAVAILABLE) || code == CODE(QUARANTINED) || code == CODE(NO_GAME);
}

void rw_outbox_receipt(rw_scene *scene, const rw_arrival *arrival) {
    rw_outbox_entry *first = find_in_flight(scene, arrival->a);
    if (!first)
        return;
    uint32_t count = first->in_flight;
    first->in_flight = 0;
    scene->outbox.calls--;
    const RwBus__RoomAnswer *answer =
        rw_wire_decode(&rw_bus__room_answer__descriptor, arrival->payload, &scene->env->scratch);
    const RwClient__Error *error = answer ? answer->error : NULL;
    if (answer && answer->owner) {
        first->owner = answer->owner;
    } else if (answer && !(error && may_pass(error->code))) {
        settle_messages(first, count, error ? error->message : NULL);
    } else {
        const char *reason = error ? error->message : "the answer cannot be decoded";
        first->owner = 0;
        if (!back_off(first, MESSAGE_PAUSE_MS_MIN, MESSAGE_GIVE_UP_MS, reason))
            settle_messages(first, 1, reason);
    }
}

void rw_outbox_deliver(rw_scene *scene) {
    const rw_outbox *outbox = &scene->outbox;
    for (rw_outbox_entry *entry = outbox->oldest, *next; entry && is_saved(entry); entry = next) {
        next = entry->next;
        if (entry->follows || entry->in_flight || entry->stored.next_ms > scene->utc_ms)
            continue;
        if (rw_outbox_is_webhook(entry) && *posts_of(entry) < POSTS_MAX)
            post_webhook(entry);
        else if (!rw_outbox_is_webhook(entry) && outbox->calls < CALLS_MAX)
            send_messages(entry);
    }
}

int64_t rw_outbox_wake_ms(const rw_scene *scene) {
    int64_t wake_ms = RW_NEVER;
    for (const rw_outbox_entry *entry = scene->outbox.oldest; entry; entry = entry->next)
        if (!entry->follows)
            wake_ms = RW_MIN(wake_ms, entry->stored.next_ms);
    return wake_ms;
}

/* An entry that is new, or on its way, was due in the past. */
bool rw_outbox_keeps_awake(const rw_scene *scene) {
    return rw_outbox_wake_ms(scene) <= scene->utc_ms + AWAKE_MS_MAX;
}
