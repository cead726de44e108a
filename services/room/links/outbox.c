/* Writing entries, and their section of a checkpoint. outbox_delivery.c sends them. */
#include "links/outbox.h"

#include "base/assert.h"
#include "base/memory.h"
#include "base/text.h"
#include "links/outbox_arguments.h"
#include "links/outbox_entry.h"
#include "pack/webhooks.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <sodium.h>
#include <utlist.h>

enum {
    KEY_DIGEST_BYTES = 16
};

#define KEY_PREFIX "msg_"

static const char *check_limits(const rw_scene *scene, size_t body_bytes) {
    const rw_outbox *outbox = &scene->outbox;
    rw_arena *arena = &scene->env->scratch;
    if (body_bytes > RW_OUTBOX_BODY_BYTES_MAX)
        return rw_arena_format(arena, "it takes %zu bytes, and the outbox allows %d for one entry",
                               body_bytes, RW_OUTBOX_BODY_BYTES_MAX);
    if (outbox->count == RW_OUTBOX_ENTRIES_MAX || outbox->bytes + body_bytes > RW_OUTBOX_BYTES_MAX)
        return rw_arena_format(arena, "the outbox is full: %zu entries of %zu bytes in all wait",
                               outbox->count, outbox->bytes);
    return NULL;
}

/* Appends a copy. Returns NULL, or else which limit forbids it. */
static const char *add_entry(rw_scene *scene, const RwStore__OutboxEntry *stored) {
    rw_outbox *outbox = &scene->outbox;
    const char *problem = check_limits(scene, stored->body.len);
    if (problem)
        return problem;
    rw_outbox_entry *entry = RW_NEW(rw_outbox_entry);
    entry->scene = scene;
    entry->stored = *stored;
    entry->stored.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(stored->base.descriptor);
    entry->stored.target = rw_strdup(stored->target);
    entry->stored.key = rw_strdup(stored->key);
    entry->stored.command = rw_strdup(stored->command);
    entry->stored.kind = rw_strdup(stored->kind);
    entry->stored.last_failure = rw_strdup(stored->last_failure);
    entry->stored.body.data =
        (uint8_t *)rw_strndup(stored->body.len ? (void *)stored->body.data : "", stored->body.len);
    if (!rw_outbox_is_webhook(entry)) {
        rw_outbox_entry *leader = rw_dict_get(&outbox->newest_by_room, stored->target);
        if (leader)
            leader->follower = entry;
        entry->follows = leader != NULL;
        rw_dict_put(&outbox->newest_by_room, stored->target, entry);
    }
    DL_APPEND(outbox->oldest, entry);
    rw_map_put(&outbox->by_sequence, stored->sequence, entry);
    outbox->count++;
    outbox->bytes += stored->body.len;
    scene->urgent = true;
    return NULL;
}

void rw_outbox_remove(rw_outbox_entry *entry) {
    rw_outbox *outbox = &entry->scene->outbox;
    const rw_env *env = entry->scene->env;
    RW_ASSERT(!entry->follows);
    if (entry->post)
        env->port->cancel_post(env->port, entry->post);
    rw_call_cancel(env->calls, &entry->call);
    if (entry->follower) {
        entry->follower->follows = false;
        entry->follower->owner = entry->owner;
    } else if (!rw_outbox_is_webhook(entry)) {
        rw_dict_remove(&outbox->newest_by_room, entry->stored.target);
    }
    DL_DELETE(outbox->oldest, entry);
    rw_map_remove(&outbox->by_sequence, entry->stored.sequence);
    outbox->count--;
    outbox->bytes -= entry->stored.body.len;
    free((char *)entry->stored.target);
    free((char *)entry->stored.key);
    free((char *)entry->stored.command);
    free((char *)entry->stored.kind);
    free((char *)entry->stored.last_failure);
    free(entry->stored.body.data);
    free(entry);
}

static const char *write_entry(rw_scene *scene, RwStore__OutboxEntry *stored) {
    rw_outbox *outbox = &scene->outbox;
    stored->sequence = outbox->last_sequence + 1;
    stored->created_ms = scene->utc_ms;
    const char *problem = add_entry(scene, stored);
    if (problem)
        return problem;
    outbox->last_sequence++;
    if (!outbox->origin)
        outbox->origin = scene->epoch;
    return NULL;
}

/* No epoch is given out twice. The time tells apart stacks that share a receiver. */
static const char *make_key(const rw_scene *scene) {
    rw_arena *arena = &scene->env->scratch;
    rw_bytes source = rw_bytes_of_text(
        rw_arena_format(arena, "%" PRIu64 " %" PRIu64 " %" PRId64 " %s", scene->epoch,
                        scene->outbox.last_sequence, scene->utc_ms, scene->id));
    uint8_t digest[KEY_DIGEST_BYTES];
    char digits[2 * KEY_DIGEST_BYTES + 1];
    crypto_generichash_blake2b(digest, sizeof digest, source.data, source.length, NULL, 0);
    return rw_arena_format(arena, KEY_PREFIX "%s",
                           sodium_bin2hex(digits, sizeof digits, digest, sizeof digest));
}

const char *rw_outbox_webhook(rw_scene *scene, const char *name, rw_bytes json) {
    if (!rw_pack_webhook(scene->pack, name))
        return rw_arena_format(&scene->env->scratch, "game.yaml has no webhook \"%s\"", name);
    RwStore__OutboxEntry stored = RW_STORE__OUTBOX_ENTRY__INIT;
    stored.target = name;
    stored.key = make_key(scene);
    stored.body = rw_wire_field(json);
    return write_entry(scene, &stored);
}

static bool room_name_valid(const char *name) {
    rw_bytes text = rw_bytes_of_text(name);
    return text.length && text.length <= RW_OUTBOX_ROOM_NAME_BYTES_MAX && rw_text_printable(text);
}

/* Without a kind, it is enough that a room of some kind would take the message. */
static const char *check_message(const rw_scene *scene, const char *kind_name, const char *command,
                                 const RwStore__Arguments *arguments) {
    rw_arena *arena = &scene->env->scratch;
    const char *problem = NULL;
    RW_EACH (kind, scene->pack->kinds) {
        if (kind_name ? strcmp(kind->name, kind_name) != 0
                      : RW_INDEX_OF(kind->commands, command) == RW_NO_INDEX)
            continue;
        rw_bound_command bound;
        problem = rw_outbox_bind(kind, command, arguments, arena, &bound);
        if (!problem)
            return NULL;
    }
    if (problem)
        return problem;
    return kind_name ? rw_arena_format(arena, "the game has no kind of room \"%s\"", kind_name)
                     : rw_arena_format(arena, "no kind of room has a command \"%s\"", command);
}

const char *rw_outbox_send(rw_scene *scene, const char *room, const char *kind, const char *command,
                           const rw_named_value *arguments, size_t count) {
    rw_arena *arena = &scene->env->scratch;
    if (!room_name_valid(room))
        return "a room's name must be 1 to 128 bytes of UTF-8 with no control characters";
    RwStore__Arguments named = RW_STORE__ARGUMENTS__INIT;
    named.arguments = rw_wire_array(&rw_store__argument__descriptor, count, arena);
    named.n_arguments = count;
    for (size_t i = 0; i < count; i++) {
        named.arguments[i]->name = arguments[i].name;
        named.arguments[i]->value = rw_value_to_wire(arguments[i].value, arena);
    }
    const char *problem = check_message(scene, kind, command, &named);
    if (problem)
        return problem;
    RwStore__OutboxEntry stored = RW_STORE__OUTBOX_ENTRY__INIT;
    stored.target = room;
    stored.command = command;
    stored.kind = kind ? kind : "";
    stored.body = rw_wire_field(rw_wire_encode(&named.base, arena));
    return write_entry(scene, &stored);
}

int64_t rw_outbox_age_ms(const rw_scene *scene) {
    const rw_outbox_entry *oldest = scene->outbox.oldest;
    return oldest ? RW_MAX(scene->utc_ms - oldest->stored.created_ms, 0) : 0;
}

RwStore__Outbox *rw_outbox_save(const rw_scene *scene, rw_arena *arena) {
    const rw_outbox *outbox = &scene->outbox;
    RwStore__Outbox *saved = rw_wire_new(&rw_store__outbox__descriptor, arena);
    saved->origin = outbox->origin;
    saved->last_sequence = outbox->last_sequence;
    saved->entries = RW_ARENA_NEW(arena, RwStore__OutboxEntry *, outbox->count);
    for (rw_outbox_entry *entry = outbox->oldest; entry; entry = entry->next)
        saved->entries[saved->n_entries++] = &entry->stored;
    return saved;
}

void rw_outbox_note_checkpoint(rw_scene *scene) {
    for (rw_outbox_entry *entry = scene->outbox.oldest; entry; entry = entry->next)
        if (!entry->checkpoint)
            entry->checkpoint = scene->checkpoints_taken;
}

/* The key goes into a header. */
static bool entry_valid(const RwStore__OutboxEntry *entry) {
    bool key_valid = !entry->key[strspn(entry->key, KEY_PREFIX "0123456789abcdef")];
    return key_valid && (*entry->key || room_name_valid(entry->target)) &&
           rw_time_ms_valid(entry->created_ms) && rw_time_ms_valid(entry->next_ms);
}

const char *rw_outbox_load(rw_scene *scene, const RwStore__Outbox *saved) {
    if (saved->last_sequence > INT64_MAX || (saved->last_sequence && !saved->origin))
        return "its outbox is damaged";
    scene->outbox.origin = saved->origin;
    scene->outbox.last_sequence = saved->last_sequence;
    uint64_t sequence = 0;
    for (size_t i = 0; i < saved->n_entries; i++) {
        const RwStore__OutboxEntry *entry = saved->entries[i];
        if (entry->sequence <= sequence || entry->sequence > saved->last_sequence ||
            !entry_valid(entry) || add_entry(scene, entry))
            return "an entry of its outbox is damaged";
        sequence = entry->sequence;
    }
    return NULL;
}

void rw_outbox_free(rw_scene *scene) {
    rw_outbox *outbox = &scene->outbox;
    rw_outbox_entry *entry, *next;
    DL_FOREACH_SAFE(outbox->oldest, entry, next) {
        rw_outbox_remove(entry);
    }
    rw_map_free(&outbox->by_sequence);
    rw_dict_free(&outbox->newest_by_room);
    rw_dict cursor = outbox->posts_by_name;
    for (uint32_t *count; (count = rw_dict_next(&cursor));)
        free(count);
    rw_dict_free(&outbox->posts_by_name);
}
