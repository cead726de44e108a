/* The rig's stand-in for Redis. scripts.c tests the scripts that it imitates. */
#include "rig.h"

#include "pack/fixture.h"

#include <stdio.h>

static void replace(rw_buffer *buffer, rw_bytes bytes) {
    buffer->length = 0;
    rw_buffer_append(buffer, bytes.data, bytes.length);
}

static const char *text_at(const fake_stored *request, size_t index) {
    return (const char *)request->arguments[index].data;
}

static int64_t number_at(const fake_stored *request, size_t index) {
    return strtoll(text_at(request, index), NULL, 10);
}

static void reply(const fake_stored *request, rw_reply value) {
    const rw_script *script = request->script;
    fake_port_reply(rig.fake, script, script == rig.failing ? FAKE_FAILED : value);
}

static int64_t serial(void) {
    return (int64_t)rig.earlier.count + 1;
}

void rig_publish(rw_bytes bundle, bool forced) {
    const char *report = NULL;
    RW_PUSH(rig.earlier, (rig_version){rig.bundle, rig.pack});
    rig.bundle = bundle;
    rig.forced = forced;
    rig.pack = try_load(bundle, &report);
    ck_assert_msg(rig.pack, "%s", report);
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_PUBLISHED;
    rig_send(GATEWAY, &message);
}

static rw_bytes bundle_named(const char *hash) {
    RW_EACH (version, rig.earlier)
        if (strcmp(version->pack->hash, hash) == 0)
            return version->bundle;
    return rig.bundle;
}

static void claim(const fake_stored *request, rig_record *room) {
    char owner[RW_PEER_TEXT_BYTES];
    if (rig.skipped_ms > number_at(request, 5)) {
        reply(request, FAKE_ARRAY(FAKE_TEXT("clock_behind")));
    } else if (!room->exists && !request->arguments[2].length) {
        reply(request, FAKE_ARRAY(FAKE_TEXT("absent")));
    } else if (room->quarantined) {
        reply(request, FAKE_ARRAY(FAKE_TEXT("quarantined"), FAKE_TEXT("it is damaged")));
    } else if (room->other_owner) {
        rw_peer_format(room->other_owner, owner);
        reply(request, FAKE_ARRAY(FAKE_TEXT("owned"), FAKE_TEXT(owner)));
    } else {
        if (!room->exists)
            replace(&room->spec, request->arguments[2]);
        room->exists = true;
        room->orphaned = room->asleep = false;
        room->epoch++;
        const char *pack = *room->pack ? room->pack : rig.pack->hash;
        bool stays = strcmp(pack, rig.pack->hash) == 0 || room->reload_serial == serial();
        reply(request,
              FAKE_ARRAY(FAKE_TEXT("claimed"), FAKE_INT(room->epoch),
                         FAKE_BYTES(rw_buffer_bytes(&room->spec)), FAKE_TEXT("INVITE23"),
                         FAKE_TEXT(pack), FAKE_BYTES(rw_buffer_bytes(&room->checkpoint)),
                         FAKE_INT(0), FAKE_TEXT(stays ? "" : rig.pack->hash), FAKE_INT(serial()),
                         FAKE_INT(rig.forced), FAKE_TEXT(rig.accepted ? rig.accepted : "")));
    }
}

static void save(const fake_stored *request, rig_record *room) {
    replace(&room->checkpoint, request->arguments[5]);
    room->writes++;
    snprintf(room->pack, sizeof room->pack, "%s", text_at(request, 4));
    if (request->arguments[10].length) {
        room->reload_serial = number_at(request, 10);
        snprintf(room->reload_error, sizeof room->reload_error, "%s",
                 strchr(text_at(request, 10), ':') + 1);
    }
    room->asleep = strcmp(text_at(request, 3), "sleep") == 0;
    room->orphaned = strcmp(text_at(request, 3), "hand_over") == 0;
    room->wake_ms = number_at(request, 8);
    reply(request, FAKE_TEXT("saved"));
}

static void close_room(const fake_stored *request, rig_record *room) {
    room->exists = room->quarantined = request->arguments[2].length > 0;
    if (!room->exists) {
        room->checkpoint.length = 0;
        *room->pack = 0;
    }
    reply(request, FAKE_TEXT("closed"));
}

static void serve(const fake_stored *request, rig_record *room) {
    const rw_script *script = request->script;
    if (script == rig.failing && !rig.fails_after_running)
        reply(request, FAKE_FAILED);
    else if (script == &rw_script_pack_get)
        reply(request, FAKE_BYTES(bundle_named(text_at(request, 0))));
    else if (script == &rw_script_pack_current)
        reply(request, FAKE_ARRAY(FAKE_ARRAY(FAKE_TEXT(rig.pack->name), FAKE_TEXT(rig.pack->hash),
                                             FAKE_INT(serial()))));
    else if (script == &rw_script_room_sweep)
        reply(request, room->orphaned ? FAKE_ARRAY(FAKE_TEXT(RIG_ROOM)) : FAKE_NIL);
    else if (script == &rw_script_room_claim)
        claim(request, room);
    else if (number_at(request, 1) != room->epoch)
        reply(request, FAKE_TEXT("fenced"));
    else if (script == &rw_script_room_checkpoint)
        save(request, room);
    else
        close_room(request, room);
}

bool rig_serve_redis(void) {
    RW_EACH (request, rig.fake->stored) {
        if (request->script != rig.held) {
            serve(request, &rig.redis);
            return true;
        }
    }
    return false;
}
