/* Mutates any protobuf message, by its descriptor. */
#include "support/mutate.h"

#include "base/vec.h"
#include "roomwire/store/v1/graph.pb-c.h"
#include "wire/wire.h"

#include <float.h>
#include <math.h>

typedef const ProtobufCMessageDescriptor *message_type;

/* One value of a field that is set. */
typedef struct {
    ProtobufCMessage *owner;
    const ProtobufCFieldDescriptor *field;
    void *at;
} site;

typedef struct {
    RW_VEC(ProtobufCMessage *) messages;
    RW_VEC(site) sites;
} tree;

/* Fields of bytes that hold a message. */
static const struct {
    const char *owner, *field;
    message_type type;
} nested[] = {
    {"RoomTraffic", "traffic", &rw_bus__traffic__descriptor},
    {"RoomOutput", "views", &rw_client__server_frame__descriptor},
    {"Recipient", "reliable", &rw_client__server_frame__descriptor},
    {"Letter", "arguments", &rw_store__arguments__descriptor},
    {"EvaluateRequest", "state", &rw_store__graph_state__descriptor},
    {"EvaluateAnswer", "state", &rw_store__graph_state__descriptor},
    {"Wiring", "state", &rw_store__graph_state__descriptor},
    {"InstanceState", "nodes", &rw_store__node_states__descriptor},
    {"LedgerResult", "reply", &rw_client__reply__descriptor},
};

static message_type nested_type(const site *place, message_type payload) {
    if (strcmp(place->field->name, "payload") == 0)
        return payload;
    for (size_t i = 0; i < RW_COUNT_OF(nested); i++)
        if (strcmp(place->owner->descriptor->short_name, nested[i].owner) == 0 &&
            strcmp(place->field->name, nested[i].field) == 0)
            return nested[i].type;
    return NULL;
}

static size_t size_of(const ProtobufCFieldDescriptor *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

static void *member(ProtobufCMessage *message, unsigned offset) {
    return (char *)message + offset;
}

static void gather(tree *all, ProtobufCMessage *message) {
    RW_PUSH(all->messages, message);
    for (size_t i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        char *at = member(message, field->offset);
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(size_t *)member(message, field->quantifier_offset);
            at = *(char **)at;
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            count = *(uint32_t *)member(message, field->quantifier_offset) == field->id;
        }
        for (; count; count--, at += size_of(field)) {
            RW_PUSH(all->sites, (site){message, field, at});
            if (field->type == PROTOBUF_C_TYPE_MESSAGE && *(ProtobufCMessage **)at)
                gather(all, *(ProtobufCMessage **)at);
        }
    }
}

static uint64_t other_integer(uint64_t old) {
    switch (fuzz_below(5)) {
    case 0:
        return fuzz_below(12);
    case 1:
        return old + fuzz_below(5) - 2;
    case 2:
        return (UINT64_C(1) << fuzz_below(64)) + fuzz_below(3) - 1;
    case 3:
        return (UINT64_C(1) << (fuzz_below(2) ? 31 : 63)) - fuzz_below(2);
    default:
        return UINT64_MAX - fuzz_below(3);
    }
}

static double other_number(double old) {
    static const double edges[] = {0,       0.5,          1,        30, 0x1p31, 0x1p63, FLT_MAX,
                                   DBL_MAX, DBL_TRUE_MIN, INFINITY, NAN};
    double number = fuzz_below(3) ? edges[fuzz_below(RW_COUNT_OF(edges))] : old + 1;
    return fuzz_below(3) ? number : -number;
}

static rw_bytes other_bytes(rw_bytes old) {
    if (fuzz_below(3))
        return fuzz_below(2) ? fuzz_word() : fuzz_mutate_bytes(old);
    size_t length = (1U << fuzz_below(11)) + fuzz_below(3) - 1;
    return (rw_bytes){memset(rw_arena_alloc(&fuzz_arena, length, 1), 'a', length), length};
}

static void change(const site *place) {
    void *at = place->at;
    uint64_t integer = 0;
    rw_bytes text;
    switch (place->field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)at = place->field->label == PROTOBUF_C_LABEL_REPEATED || fuzz_below(2)
                           ? rw_wire_new(place->field->descriptor, &fuzz_arena)
                           : NULL;
        break;
    case PROTOBUF_C_TYPE_STRING:
        text = other_bytes(rw_bytes_of_text(*(char **)at ? *(char **)at : ""));
        *(char **)at = rw_arena_copy(&fuzz_arena, text.data, text.length);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        *(ProtobufCBinaryData *)at =
            rw_wire_field(other_bytes(rw_wire_bytes(*(ProtobufCBinaryData *)at)));
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        *(double *)at = other_number(*(double *)at);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        *(float *)at = (float)other_number(*(float *)at);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)at = !*(protobuf_c_boolean *)at;
        break;
    default:
        memcpy(&integer, at, size_of(place->field));
        integer = other_integer(integer);
        memcpy(at, &integer, size_of(place->field));
    }
}

/* So that one thing comes to refer to another. No type holds itself, so this makes no cycle. */
static void copy_a_like_value(const tree *all, const site *to) {
    for (int tries = 0; tries < 50; tries++) {
        const site *from = &all->sites.items[fuzz_below(all->sites.count)];
        bool unset = from->field->type == PROTOBUF_C_TYPE_MESSAGE && !*(void **)from->at;
        if (from->at != to->at && from->field->type == to->field->type &&
            from->field->descriptor == to->field->descriptor && !unset) {
            memcpy(to->at, from->at, size_of(to->field));
            return;
        }
    }
}

/* Drops an item, repeats one many times, or adds one. */
static void resize(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    size_t *count = member(message, field->quantifier_offset), size = size_of(field);
    char **items = member(message, field->offset);
    size_t pick = fuzz_below(*count);
    if (*count && fuzz_below(2)) {
        memmove(*items + pick * size, *items + (pick + 1) * size, (--*count - pick) * size);
        return;
    }
    size_t more = *count && !fuzz_below(8) ? 1 + fuzz_below(40) : 1;
    char *grown = rw_arena_alloc(&fuzz_arena, *count + more, size);
    for (size_t i = 0; *count && i < *count + more; i++)
        memcpy(grown + i * size, *items + (i < *count ? i : pick) * size, size);
    if (!*count || fuzz_below(2))
        change(&(site){message, field, grown + *count * size});
    *items = grown;
    *count += more;
}

static void reshape(ProtobufCMessage *message) {
    if (!message->descriptor->n_fields)
        return;
    const ProtobufCFieldDescriptor *field =
        &message->descriptor->fields[fuzz_below(message->descriptor->n_fields)];
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        resize(message, field);
        return;
    }
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        *(uint32_t *)member(message, field->quantifier_offset) = field->id;
        memset(member(message, field->offset), 0, size_of(field));
    }
    change(&(site){message, field, member(message, field->offset)});
}

/* A message within bytes gets about its share of the mutations. */
static bool mutate_nested(const tree *all, message_type payload, size_t length) {
    size_t pick = fuzz_below(length + length / 4);
    RW_EACH (place, all->sites) {
        message_type type = nested_type(place, payload);
        if (!type)
            continue;
        ProtobufCBinaryData *bytes = place->at;
        if (pick <= bytes->len) {
            *bytes = rw_wire_field(fuzz_mutate_message(type, NULL, rw_wire_bytes(*bytes)));
            return true;
        }
        pick -= bytes->len;
    }
    return false;
}

static void mutate(const tree *all) {
    size_t how = fuzz_below(4);
    if (!all->sites.count || how == 0)
        reshape(all->messages.items[fuzz_below(all->messages.count)]);
    else if (how == 1)
        copy_a_like_value(all, &all->sites.items[fuzz_below(all->sites.count)]);
    else
        change(&all->sites.items[fuzz_below(all->sites.count)]);
}

rw_bytes fuzz_mutate_message(message_type type, message_type payload, rw_bytes bytes) {
    ProtobufCMessage *message = rw_wire_decode(type, bytes, &fuzz_arena);
    if (!message || !fuzz_below(16))
        return fuzz_mutate_bytes(bytes);
    tree all = {0};
    gather(&all, message);
    if (!mutate_nested(&all, payload, bytes.length))
        mutate(&all);
    RW_FREE(all.messages);
    RW_FREE(all.sites);
    return rw_wire_encode(message, &fuzz_arena);
}
