#include "call/port.h"

#include "base/random.h"
#include "wire/wire.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const rw_service_names[RW_SERVICE_COUNT] = {"room",        "timer",        "spawn-pool",
                                                        "terrain-gen", "event-router", "gateway"};

const rw_member *rw_port_member(const rw_port *port, rw_peer id) {
    for (size_t i = 0; i < port->member_count; i++)
        if (port->members[i].id == id)
            return &port->members[i];
    return NULL;
}

/* Rendezvous hashing: the member with the highest score for the key wins. */
static rw_peer pick(const rw_port *port, rw_service service, uint64_t key, bool spare) {
    rw_peer best = 0;
    uint64_t best_score = 0;
    for (size_t i = 0; i < port->member_count; i++) {
        const rw_member *member = &port->members[i];
        if (member->service != service || member->draining ||
            (spare && (member->at_capacity || member->id == port->self)))
            continue;
        uint64_t score = rw_mix(rw_mix(member->id) ^ key);
        if (!best || score > best_score) {
            best = member->id;
            best_score = score;
        }
    }
    return best;
}

rw_peer rw_port_pick(const rw_port *port, rw_service service, uint64_t key) {
    return pick(port, service, key, false);
}

rw_peer rw_port_pick_spare(const rw_port *port, rw_service service, uint64_t key) {
    return pick(port, service, key, true);
}

bool rw_port_answer_bytes(rw_port *port, rw_peer to, rw_lane lane, uint64_t key, rw_bytes payload) {
    RwBus__Answer answer = RW_BUS__ANSWER__INIT;
    answer.key = key;
    answer.payload = rw_wire_field(payload);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_ANSWER;
    message.answer = &answer;
    return port->send(port, to, lane, &message);
}

bool rw_port_answer(rw_port *port, rw_peer to, rw_lane lane, uint64_t key,
                    const ProtobufCMessage *payload) {
    rw_buffer encoded = {0};
    if (payload)
        rw_wire_append(&encoded, payload);
    bool sent = rw_port_answer_bytes(port, to, lane, key, rw_buffer_bytes(&encoded));
    rw_buffer_free(&encoded);
    return sent;
}

const char *rw_peer_format(rw_peer peer, char text[RW_PEER_TEXT_BYTES]) {
    snprintf(text, RW_PEER_TEXT_BYTES, "%016" PRIx64, peer);
    return text;
}

rw_peer rw_peer_parse(rw_bytes text) {
    char digits[RW_PEER_TEXT_BYTES] = {0};
    if (text.length != sizeof digits - 1)
        return 0;
    memcpy(digits, text.data, text.length);
    return strspn(digits, "0123456789abcdef") == text.length ? strtoull(digits, NULL, 16) : 0;
}

const rw_reply *rw_reply_at(const rw_reply *reply, size_t index) {
    static const rw_reply nil = {.text = {(const uint8_t *)"", 0}};
    return reply->kind == RW_REPLY_ARRAY && index < reply->count ? &reply->items[index] : &nil;
}
