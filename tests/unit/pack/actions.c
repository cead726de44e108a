#include "fixture.h"

#define HERO "properties: {hp: {type: int, max: 9}, motto: text}, outputs: {shout: unit}"
#define WORLD                                                                                      \
    "player: p, objects: [p, {prefab: p, name: gate}],"                                            \
    "jobs: {heal: {args: {by: {type: int, max: 5}, why: {type: text, default: rest}}}},"
#define COMMAND(steps)                                                                             \
    GAME(HERO, WORLD "commands: {c: {args: {n: int, motto: text}, do: [" steps "]}}")              \
    "events: [ping, boom]"

static rw_actions actions_of(const char *game) {
    return load(game)->kinds.items->commands.items->actions;
}

TEST(each_entry_of_a_write_is_an_action_and_arguments_hide_properties) {
    rw_actions actions = actions_of(COMMAND("set: {motto: $motto, gate.hp: $hp}, add: {hp: -1}"));
    ck_assert_uint_eq(actions.count, 3);
    const rw_action *a = actions.items;
    ck_assert(a[0].write.target.object == 0 && a[0].write.target.property == 1);
    ck_assert(a[0].write.value.kind == RW_OPERAND_ARGUMENT && a[0].write.value.argument == 1);
    ck_assert(a[1].write.target.object == 1 && a[1].write.value.kind == RW_OPERAND_PROPERTY);
    ck_assert(a[2].kind == RW_ACTION_ADD && a[2].write.value.literal.integer == -1);
}

TEST(a_doubled_dollar_is_text) {
    ck_assert_str_eq(actions_of(COMMAND("reply: $$5")).items->operand.literal.text, "$5");
}

TEST(a_schedule_carries_every_argument_in_the_jobs_order) {
    const rw_action *a =
        actions_of(COMMAND("schedule: {job: heal, after: 8h, clock: utc, with: {by: $n}}")).items;
    ck_assert(a->schedule.utc && a->schedule.every.kind == RW_OPERAND_NONE);
    ck_assert_int_eq(a->schedule.after.literal.integer, 28800000);
    ck_assert_int_eq(a->schedule.arguments.items[0].kind, RW_OPERAND_ARGUMENT);
    ck_assert_str_eq(a->schedule.arguments.items[1].literal.text, "rest");
}

TEST(the_other_actions_load_in_their_short_forms) {
    rw_actions actions = actions_of(COMMAND(
        "require: {value: $hp, min: 1, else: too weak}, event: boom, emit: {shout: 1}, "
        "cancel: crop,"
        "reschedule: {name: $motto, after: $n}, remaining_ms: crop, lock: true, kick: $n, finish"));
    static const rw_action_kind kinds[] = {
        RW_ACTION_REQUIRE, RW_ACTION_EVENT,      RW_ACTION_EMIT,
        RW_ACTION_CANCEL,  RW_ACTION_RESCHEDULE, RW_ACTION_REMAINING,
        RW_ACTION_LOCK,    RW_ACTION_KICK,       RW_ACTION_FINISH};
    ck_assert_uint_eq(actions.count, sizeof kinds / sizeof *kinds);
    for (size_t i = 0; i < actions.count; i++)
        ck_assert_int_eq(actions.items[i].kind, kinds[i]);
    ck_assert_str_eq(actions.items[0].require.message, "too weak");
    ck_assert_uint_eq(actions.items[1].event.event, 1);
    ck_assert_int_eq(actions.items[2].emit.value.literal.type, RW_TYPE_UNIT);
    ck_assert_int_eq(actions.items[8].operand.kind, RW_OPERAND_NONE);
}

TEST(an_action_that_could_never_work_is_refused) {
    expect_refusal(COMMAND("add: {hp: 1}, require: {value: $hp, min: 1}"), "must come before");
    expect_refusal(COMMAND("require: $hp"), "require needs a test");
    expect_refusal(COMMAND("require: {value: $hp, min: 2, max: 1}"), "min 2 is above max 1");
    expect_refusal(COMMAND("require: {value: $motto, min: 1}"), "test numbers");
    expect_refusal(COMMAND("set: {hp: $motto}"), "type text, which does not convert to int");
    expect_refusal(COMMAND("set: {hp: 10}"), "above the max of 9");
    expect_refusal(COMMAND("set: hp"), "`set: {NAME: VALUE}`");
    expect_refusal(COMMAND("add: {motto: 1}"), "cannot add to");
    expect_refusal(COMMAND("reply: $moto"), "did you mean \"motto\"?");
    expect_refusal(COMMAND("reply: $gaet.hp"), "did you mean \"gate\"?");
    expect_refusal(COMMAND("emit: {shuot: 1}"), "did you mean \"shout\"?");
    expect_refusal(COMMAND("{lock: true, kick: 1}"), "takes one action");
    expect_refusal(COMMAND("schedule: heal"), "needs its argument \"by\"");
    expect_refusal(COMMAND("schedule: {job: heal, with: {by: 6}}"), "above the max of 5");
    expect_refusal(COMMAND("schedule: {job: heal, with: {by: 1}, name: a, count: 2}"),
                   "drop `name` or `count`");
}

TEST(an_action_reaches_only_what_its_place_has) {
    load(GAME(HERO, WORLD "start: [set: {gate.hp: 1}]"));
    expect_refusal(GAME(HERO, WORLD "start: [set: {hp: 1}]"), "`start` has none");
    expect_refusal(GAME(HERO, WORLD "start: [reply: 1]"), "only a command");
    expect_refusal(GAME(HERO, "jobs: {j: {do: [add: {hp: 1}]}}"), "has no `player`");
    expect_refusal(GAME(HERO ", inputs: {i: {type: int, do: [set: {gate.hp: $value}]}}", WORLD),
                   "only its own entity's properties");
    expect_refusal(GAME(HERO ", inputs: {i: {type: int, do: [schedule: heal]}}", WORLD),
                   "cannot be used in an input");
}
