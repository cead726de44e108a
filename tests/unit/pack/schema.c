#include "fixture.h"

TEST(two_commands_with_one_id_are_refused) {
    expect_refusal("{format: 1, name: test, rooms: {r: {commands: "
                   "{plumless: {do: [reply: 1]}, buckeroo: {do: [reply: 2]}}}}}",
                   "\"plumless\" and \"buckeroo\" happen to hash to the same id");
}

#define CONTROL "{type: float, min: -1, max: 1, control: true}"
#define MOVER(behaviours)                                                                          \
    GAME("properties: {secret: {type: float, visible: server}, pace: float, a: " CONTROL           \
         ", b: " CONTROL "}, behaviours: {" behaviours "}",                                        \
         "player: p")

static const RwClient__Movement *movement_of(const char *game) {
    return load(game)->kinds.items[0].schema->movement;
}

TEST(movement_is_described_in_the_indices_that_clients_know) {
    const RwClient__Movement *walker =
        movement_of(MOVER("walk: {speed: $pace, x: b, z: a}, ground: {offset: 2}"));
    ck_assert(walker->kind_case == RW_CLIENT__MOVEMENT__KIND_WALK);
    ck_assert(walker->walk->x == 1 && walker->walk->z == 0 && walker->speed_property == 1);
    ck_assert(walker->level_case == RW_CLIENT__MOVEMENT__LEVEL_GROUND);
    ck_assert(walker->ground->offset == 2);
    const RwClient__Movement *flier =
        movement_of(MOVER("steer: {speed: 7, turn: b}, hover: {height: 3, bank: 1}"));
    ck_assert(flier->kind_case == RW_CLIENT__MOVEMENT__KIND_STEER && flier->steer->turn == 1);
    ck_assert(flier->speed == 7 && !flier->speed_property);
    ck_assert(flier->level_case == RW_CLIENT__MOVEMENT__LEVEL_HOVER && flier->hover->height == 3);
}

TEST(movement_that_a_client_cannot_follow_is_left_out) {
    ck_assert_ptr_null(movement_of(MOVER("ground: {}")));
    ck_assert_ptr_null(movement_of(MOVER("walk: {speed: $secret, x: a, z: b}")));
    ck_assert_ptr_null(movement_of(MOVER("steer: {speed: 1, turn: pace}")));
}
