#include "support/play.h"

#include "wire/wire.h"

#define TEXT(text) rw_wire_field(rw_bytes_of_text(text))
#define MODE(name) RW_CLIENT__JOIN_MODE__JOIN_MODE_##name
#define BASE(type) PROTOBUF_C_MESSAGE_INIT(&rw_client__##type##__descriptor)
#define SAY(who, body, field, ...)                                                                 \
    say(who, &(RwClient__ClientFrame){                                                             \
                 BASE(client_frame), .body_case = RW_CLIENT__CLIENT_FRAME__BODY_##body,            \
                 .field = &(__typeof__(*((RwClient__ClientFrame *)0)->field)){BASE(field),         \
                                                                              __VA_ARGS__}})
#define WAIT scene_step(PLAY_WAIT, 11)

static rw_bytes say(uint8_t who, const RwClient__ClientFrame *frame) {
    return play_encode((play_step){PLAY_FRAME, who, rw_wire_encode(&frame->base, &fuzz_arena)});
}

rw_bytes scene_step(play_kind kind, uint8_t who) {
    return play_encode((play_step){kind, who});
}

rw_bytes scene_hello(uint8_t who) {
    return SAY(who, HELLO, hello, .version = 1, .name = TEXT("Ada"));
}

rw_bytes scene_join(uint8_t who, const rw_pack *pack, const rw_room_kind *kind) {
    return FUZZ_JOIN(scene_hello(who), SAY(who, JOIN, join, .game = TEXT(pack->name),
                                           .kind = TEXT(kind->name), .room = TEXT("a")));
}

static rw_value example_of(rw_type type) {
    static const rw_value items[] = {{RW_TYPE_INT, .integer = 1}, {RW_TYPE_TEXT, .text = "b"}};
    if (type == RW_TYPE_TEXT)
        return items[1];
    if (type == RW_TYPE_LIST)
        return (rw_value){type, .list = {items, RW_COUNT_OF(items)}};
    if (type == RW_TYPE_VEC3)
        return RW_VEC3_VALUE(((rw_vec3){30, 0, -2}));
    return rw_type_numeric(type) ? rw_value_of_number(type, 400) : rw_value_zero(type);
}

rw_bytes scene_commands(uint8_t who, const rw_room_kind *kind, size_t count) {
    rw_bytes steps =
        SAY(who, INPUT, input, .sequence = 1, .n_values = 2, .values = (float[]){1, -0.5F});
    uint64_t durable = 0;
    for (size_t i = 0; i < RW_MIN(count, kind->schema->n_commands); i++) {
        const RwClient__CommandType *type = kind->schema->commands[i];
        durable += type->durable != 0;
        RwClient__Value **values = RW_ARENA_NEW(&fuzz_arena, RwClient__Value *, type->n_arguments);
        for (size_t k = 0; k < type->n_arguments; k++)
            values[k] =
                rw_value_to_wire(example_of((rw_type)type->arguments[k]->type), &fuzz_arena);
        steps = FUZZ_JOIN(steps, SAY(who, COMMAND, command, .id = i + 1, .type = type->id,
                                     .n_arguments = type->n_arguments, .arguments = values,
                                     .durable_sequence = type->durable ? durable : 0));
    }
    return steps;
}

static rw_bytes finding_rooms(void) {
    RwClient__Label *label = &(RwClient__Label){BASE(label), TEXT("map"), TEXT("hills")};
    return FUZZ_JOIN(
        scene_hello(0), SAY(0, PING, ping, .echo = 1), SAY(0, LIST_GAMES, list_games),
        SAY(0, LIST_ROOMS, list_rooms, .game = TEXT("toy"), .n_labels = 1, .labels = &label),
        SAY(0, JOIN, join, MODE(CREATE), TEXT("toy"), .invite_only = true, .team = TEXT("red")),
        WAIT, scene_hello(1),
        SAY(1, JOIN, join, MODE(INVITE), .key = TEXT("INVITE23"), .spectator = true),
        scene_hello(2),
        SAY(2, JOIN, join, MODE(QUICK), TEXT("toy"), TEXT("lobby"), .n_labels = 1,
            .labels = &label),
        WAIT, SAY(0, RESYNC, resync), SAY(2, LEAVE, leave), WAIT);
}

static rw_bytes spawning(void) {
    RwClient__Spawn spawn = {BASE(spawn), TEXT("box"), &(RwClient__Vec3){BASE(vec3), 1, 0, 1}, 1};
    return FUZZ_JOIN(SAY(0, COMMAND, command, .id = 1,
                         .built_in_case = RW_CLIENT__COMMAND__BUILT_IN_SPAWN, .spawn = &spawn),
                     WAIT,
                     SAY(0, COMMAND, command, .id = 2,
                         .built_in_case = RW_CLIENT__COMMAND__BUILT_IN_RELEASE, .release = 7));
}

rw_bytes scene_at(size_t index) {
    const rw_pack *pack = store_game(index == SCENE_COUNT - 1);
    const rw_room_kind *kind = pack->kinds.items;
    rw_bytes two = FUZZ_JOIN(scene_join(0, pack, kind), scene_join(1, pack, kind), WAIT);
    /* The toy's last three undo the rest. */
    rw_bytes commands = FUZZ_JOIN(scene_commands(0, kind, 10), WAIT);
    switch (index) {
    case 0:
        return FUZZ_JOIN(two, commands, WAIT, scene_step(PLAY_REPLACE, RW_SERVICE_ROOM), WAIT);
    case 1:
        return finding_rooms();
    case 2:
        return FUZZ_JOIN(two, spawning(), scene_step(PLAY_DROP, 1), WAIT,
                         scene_step(PLAY_RESUME, 1), WAIT);
    case 3:
        return FUZZ_JOIN(two, commands, scene_step(PLAY_PUBLISH, 0), WAIT, WAIT);
    case 4:
        return FUZZ_JOIN(two, scene_commands(0, kind, SIZE_MAX), WAIT, WAIT);
    default:
        return FUZZ_JOIN(two, commands, scene_step(PLAY_STALL, 13), WAIT,
                         scene_step(PLAY_STALL, 12), WAIT, commands, WAIT, WAIT);
    }
}
