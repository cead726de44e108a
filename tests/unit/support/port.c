#include "support/port.h"

#include "base/assert.h"
#include "base/memory.h"
#include "wire/wire.h"

static bool record_send(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    fake_port *fake = (fake_port *)port;
    if (fake->full || !rw_port_member(port, to) ||
        protobuf_c_message_get_packed_size(&message->base) > RW_MESSAGE_BYTES_MAX)
        return false;
    rw_bytes bytes = rw_wire_encode(&message->base, &fake->arena);
    const RwBus__Message *copy = rw_wire_decode(message->base.descriptor, bytes, &fake->arena);
    RW_PUSH(fake->sent, (fake_sent){to, lane, copy});
    return true;
}

static void record_store(rw_port *port, const rw_script *script, const rw_bytes *arguments,
                         size_t count, rw_store_done *done, void *user) {
    fake_port *fake = (fake_port *)port;
    rw_bytes *copies = RW_ARENA_NEW(&fake->arena, rw_bytes, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = (rw_bytes){rw_arena_copy(&fake->arena, arguments[i].data, arguments[i].length),
                               arguments[i].length};
    RW_PUSH(fake->stored, (fake_stored){script, copies, count, done, user});
}

static rw_post record_post(rw_port *port, const rw_post_def *def) {
    fake_port *fake = (fake_port *)port;
    fake_post post = {*def};
    post.def.url = rw_arena_format(&fake->post_arena, "%s", def->url);
    post.def.key = rw_arena_format(&fake->post_arena, "%s", def->key);
    post.def.json.data = rw_arena_copy(&fake->post_arena, def->json.data, def->json.length);
    RW_PUSH(fake->posts, post);
    return fake->posts.count;
}

static void cancel_post(rw_port *port, rw_post post) {
    ((fake_port *)port)->posts.items[post - 1].ended = true;
}

void fake_port_end_post(fake_port *fake, size_t index, unsigned status) {
    RW_ASSERT(index < fake->posts.count && !fake->posts.items[index].ended);
    fake_post *post = &fake->posts.items[index];
    post->ended = true;
    post->def.done(post->def.user, status, status ? "" : "connection refused");
}

fake_port *fake_port_create(rw_service service) {
    fake_port *fake = RW_NEW(fake_port);
    fake->port = (rw_port){.self = 1,
                           .now_us = 1000 * RW_SECOND,
                           .utc_offset_us = 1800000000 * RW_SECOND,
                           .store_up = true,
                           .send = record_send,
                           .store = record_store};
    fake_port_join(fake, 1, service);
    fake->port.post = record_post;
    fake->port.cancel_post = cancel_post;
    return fake;
}

void fake_port_destroy(fake_port **fake) {
    RW_FREE((*fake)->members);
    RW_FREE((*fake)->sent);
    RW_FREE((*fake)->stored);
    RW_FREE((*fake)->posts);
    rw_arena_free(&(*fake)->post_arena);
    rw_arena_free(&(*fake)->arena);
    free(*fake);
    *fake = NULL;
}

static int by_id(const void *a, const void *b) {
    rw_peer left = ((const rw_member *)a)->id;
    rw_peer right = ((const rw_member *)b)->id;
    return (left > right) - (left < right);
}

rw_member fake_port_join(fake_port *fake, rw_peer id, rw_service service) {
    rw_member member = {id, service, false};
    RW_PUSH(fake->members, member);
    RW_SORT(fake->members, by_id);
    fake->port.members = fake->members.items;
    fake->port.member_count = fake->members.count;
    return member;
}

rw_member fake_port_leave(fake_port *fake, rw_peer id) {
    const rw_member *found = rw_port_member(&fake->port, id);
    RW_ASSERT(found != NULL);
    rw_member member = *found;
    size_t at = (size_t)(found - fake->members.items);
    RW_ERASE(fake->members, at, 1);
    fake->port.member_count = fake->members.count;
    return member;
}

const fake_stored *fake_port_find(const fake_port *fake, const rw_script *script) {
    RW_EACH (stored, fake->stored)
        if (stored->script == script)
            return stored;
    return NULL;
}

void fake_port_reply(fake_port *fake, const rw_script *script, rw_reply reply) {
    const fake_stored *found = fake_port_find(fake, script);
    RW_ASSERT(found != NULL);
    fake_stored stored = *found;
    size_t at = (size_t)(found - fake->stored.items);
    RW_ERASE(fake->stored, at, 1);
    if (stored.done)
        stored.done(stored.user, &reply);
}

void fake_port_fail_all(fake_port *fake) {
    while (fake->stored.count)
        fake_port_reply(fake, fake->stored.items[0].script, FAKE_FAILED);
}
