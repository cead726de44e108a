#include "support/store.h"

#include "store/scripts.h"
#include "support/mutate.h"
#include "wire/wire.h"

enum {
    ROOMS_MAX = 4, /* more are refused, which keeps every input quick */
};

typedef struct {
    const char *id, *pack, *quarantine;
    rw_bytes spec, checkpoint;
    int64_t epoch, reload_serial;
    bool orphaned;
} record;

static rw_pack *versions[2], *fortress;
static const rw_pack *lent;
static struct {
    record rooms[ROOMS_MAX];
    int64_t epoch, publications;
    size_t quarantined;
    const char *quarantine_reason;
} state;

/* Loading a pack takes longer than most inputs, and three cores would each do it. So pack_get
 * answers with a hash, for which the linker's --wrap lends the pack that is loaded already. */
typedef rw_pack *loader(rw_bytes bundle, const char *folder, rw_problems *problems);
loader __real_rw_pack_load_to_serve, __wrap_rw_pack_load_to_serve, __wrap_rw_pack_load;
void __real_rw_pack_destroy(rw_pack **pack);
void __wrap_rw_pack_destroy(rw_pack **pack);

static const rw_pack *loaded(rw_bytes hash) {
    const rw_pack *const all[] = {lent, versions[0], versions[1], fortress};
    for (size_t i = 0; i < RW_COUNT_OF(all); i++)
        if (all[i] && rw_bytes_equal(hash, rw_bytes_of_text(all[i]->hash)))
            return all[i];
    return NULL;
}

rw_pack *__wrap_rw_pack_load_to_serve(rw_bytes bundle, const char *folder, rw_problems *problems) {
    const rw_pack *pack = loaded(bundle);
    return pack ? (rw_pack *)pack : __real_rw_pack_load_to_serve(bundle, folder, problems);
}

rw_pack *__wrap_rw_pack_load(rw_bytes bundle, const char *folder, rw_problems *problems) {
    return __wrap_rw_pack_load_to_serve(bundle, folder, problems);
}

void __wrap_rw_pack_destroy(rw_pack **pack) {
    if (*pack && *pack == loaded(rw_bytes_of_text((*pack)->hash)))
        *pack = NULL;
    __real_rw_pack_destroy(pack);
}

static rw_pack *load(rw_bytes bundle) {
    rw_problems problems = {0};
    rw_pack *pack = rw_pack_load_to_serve(bundle, "", &problems);
    rw_problems_print(&problems);
    FUZZ_CHECK(pack, "a game does not load");
    return pack;
}

static void overwrite_all(rw_bytes bundle, const char *old, const char *with) {
    for (void *at; (at = memmem(bundle.data, bundle.length, old, strlen(old)));)
        memcpy(at, with, strlen(old));
}

void store_load_games(void) {
    rw_bytes bundle = fuzz_bundle("tests/fuzz/game", &fuzz_arena);
    versions[0] = load(bundle);
    overwrite_all(bundle, "version: 1", "version: 2");
    overwrite_all(bundle, "old_name", "new_name");
    versions[1] = load(bundle);
    fortress = load(fuzz_bundle("examples/fortress", &fuzz_arena));
    fuzz_learn(fuzz_file("tests/fuzz/game/game.yaml"));
}

void store_lend_game(const rw_pack *pack) {
    lent = pack;
}

const rw_pack *store_game(size_t index) {
    if (lent)
        return index ? NULL : lent;
    return index == 0 ? versions[state.publications % 2] : index == 1 ? fortress : NULL;
}

void store_publish(void) {
    state.publications++;
}

void store_reset(void) {
    memset(&state, 0, sizeof state);
}

static rw_bytes keep(rw_bytes bytes) {
    return (rw_bytes){rw_arena_copy(&fuzz_arena, bytes.data, bytes.length), bytes.length};
}

static const char *keep_text(const char *text) {
    return rw_arena_copy(&fuzz_arena, text, strlen(text));
}

/* With NULL, a free record. */
static record *find(const char *id) {
    for (record *room = state.rooms; room < state.rooms + ROOMS_MAX; room++)
        if (id && room->id ? strcmp(room->id, id) == 0 : id == room->id)
            return room;
    return NULL;
}

void store_put_room(const char *id, const rw_pack *pack, const char *kind, rw_bytes checkpoint) {
    RwStore__RoomSpec spec = RW_STORE__ROOM_SPEC__INIT;
    spec.kind = kind;
    state.epoch += 10; /* past those that the seeds' ids were made in */
    *find(NULL) = (record){id, pack->hash, .spec = keep(rw_wire_encode(&spec.base, &fuzz_arena)),
                           .checkpoint = keep(checkpoint), .orphaned = true};
}

rw_bytes store_checkpoint(const char *id) {
    const record *room = find(id);
    return room ? room->checkpoint : (rw_bytes){0};
}

void store_orphan_rooms(void) {
    for (size_t i = 0; i < ROOMS_MAX; i++)
        state.rooms[i].orphaned = state.rooms[i].id && !state.rooms[i].quarantine;
}

size_t store_quarantined(const char **last_reason) {
    *last_reason = state.quarantine_reason;
    return state.quarantined;
}

static const char *text_at(const fake_stored *request, size_t index) {
    return (const char *)request->arguments[index].data;
}

static int64_t number_at(const fake_stored *request, size_t index) {
    return strtoll(text_at(request, index), NULL, 10);
}

/* A copy that outlives the function that made it. */
static rw_reply array(rw_reply reply) {
    reply.items = rw_arena_copy(&fuzz_arena, reply.items, reply.count * sizeof reply);
    return reply;
}
#define ARRAY(...) array(FAKE_ARRAY(__VA_ARGS__))

static void append(rw_reply *list, rw_reply item) {
    rw_reply *items = RW_ARENA_NEW(&fuzz_arena, rw_reply, list->count + 1);
    for (size_t i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count] = item;
    *list = (rw_reply){RW_REPLY_ARRAY, 0, rw_bytes_of_text(""), items, list->count + 1};
}

static const rw_pack *game_of(const char *room) {
    const rw_pack *pack;
    for (size_t i = 0; (pack = store_game(i)); i++)
        if (strcspn(room, "/") == strlen(pack->name) &&
            !strncmp(room, pack->name, strlen(pack->name)))
            break;
    return pack;
}

static rw_reply claim(const fake_stored *request) {
    const char *id = text_at(request, 0);
    const rw_pack *game = game_of(id);
    record *room = find(id);
    if (!game)
        return ARRAY(FAKE_TEXT("no_game"));
    if (!room && (!request->arguments[2].length || !find(NULL)))
        return ARRAY(FAKE_TEXT("absent"));
    if (!room) {
        room = find(NULL);
        *room = (record){keep_text(id), game->hash, .spec = keep(request->arguments[2]),
                         .checkpoint = rw_bytes_of_text("")};
    }
    if (room->quarantine)
        return ARRAY(FAKE_TEXT("quarantined"), FAKE_TEXT(room->quarantine));
    room->orphaned = false;
    room->epoch = ++state.epoch;
    int64_t serial = state.publications + 1;
    bool stays = strcmp(room->pack, game->hash) == 0 || room->reload_serial == serial;
    return ARRAY(FAKE_TEXT("claimed"), FAKE_INT(room->epoch), FAKE_BYTES(room->spec),
                 FAKE_TEXT("INVITE23"), FAKE_TEXT(room->pack), FAKE_BYTES(room->checkpoint),
                 FAKE_INT(0), FAKE_TEXT(stays ? "" : game->hash), FAKE_INT(serial), FAKE_INT(0));
}

static rw_reply save(const fake_stored *request, record *room) {
    room->orphaned = strcmp(text_at(request, 3), "hand_over") == 0;
    room->pack = keep_text(text_at(request, 4));
    room->checkpoint = keep(request->arguments[5]);
    if (request->arguments[10].length)
        room->reload_serial = number_at(request, 10);
    return FAKE_TEXT("saved");
}

static rw_reply close_room(const fake_stored *request, record *room) {
    if (request->arguments[2].length) {
        state.quarantined++;
        state.quarantine_reason = room->quarantine = keep_text(text_at(request, 2));
    } else {
        *room = (record){0};
    }
    return FAKE_TEXT("closed");
}

static rw_reply list_games(bool for_gateway) {
    rw_reply list = FAKE_NIL;
    if (for_gateway)
        append(&list,
               FAKE_TEXT("00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff"));
    const rw_pack *pack;
    for (size_t i = 0; (pack = store_game(i)); i++) {
        if (for_gateway) {
            append(&list, FAKE_TEXT(pack->name));
            append(&list, FAKE_TEXT(pack->hash));
        } else {
            append(&list, ARRAY(FAKE_TEXT(pack->name), FAKE_TEXT(pack->hash),
                                FAKE_INT(state.publications + 1)));
        }
    }
    return list;
}

static rw_reply list_orphans(void) {
    rw_reply list = FAKE_NIL;
    for (size_t i = 0; i < ROOMS_MAX; i++)
        if (state.rooms[i].orphaned)
            append(&list, FAKE_TEXT(state.rooms[i].id));
    return list;
}

/* Each try of a quick join gets another room. */
static rw_reply match(const fake_stored *request) {
    const char *id =
        rw_arena_format(&fuzz_arena, "%s/q%s", text_at(request, 0), text_at(request, 7));
    return ARRAY(FAKE_TEXT(id), FAKE_BYTES(request->arguments[8]));
}

static rw_reply reply_to(const fake_stored *request) {
    const rw_script *script = request->script;
    if (script == &rw_script_room_checkpoint || script == &rw_script_room_close) {
        record *room = find(text_at(request, 0));
        if (!room || room->epoch != number_at(request, 1))
            return FAKE_TEXT("fenced");
        return script == &rw_script_room_close ? close_room(request, room) : save(request, room);
    }
    if (script == &rw_script_room_claim)
        return claim(request);
    if (script == &rw_script_room_sweep)
        return list_orphans();
    if (script == &rw_script_room_match)
        return match(request);
    if (script == &rw_script_pack_current || script == &rw_script_gateway_sync)
        return list_games(script == &rw_script_gateway_sync);
    if (script == &rw_script_pack_get && loaded(request->arguments[0]))
        return FAKE_BYTES(request->arguments[0]);
    if (script == &rw_script_pool_grant)
        return ARRAY(FAKE_INT(number_at(request, 4)), FAKE_INT(0));
    if (script == &rw_script_invite_find && state.rooms[0].id)
        return FAKE_TEXT(state.rooms[0].id);
    if (script == &rw_script_room_list)
        return ARRAY(FAKE_TEXT(""),
                     ARRAY(ARRAY(FAKE_TEXT("a"), FAKE_TEXT("play"), FAKE_INT(1), FAKE_INT(2),
                                 FAKE_INT(0), FAKE_TEXT("map"), FAKE_TEXT("hills"))));
    if (script == &rw_script_recording_write)
        return ARRAY(FAKE_TEXT("written"), FAKE_TEXT("1"));
    if (script == &rw_script_deadlines_due)
        return ARRAY(FAKE_NIL, FAKE_NIL);
    return FAKE_NIL;
}

void (*store_asked)(const fake_stored *request);

void store_serve(fake_port *fake) {
    const fake_stored *request = fake->stored.items;
    if (store_asked)
        store_asked(request);
    fake_port_reply(fake, request->script, reply_to(request));
}
