/* What each kind of node does. nodes_rig.h explains the scripts. */
#include "nodes_rig.h"

#include "base/assert.h"
#include "base/random.h"
#include "graph/catalogue.h"

#define INT_TOP "9223372036854775807"
#define INT_BOTTOM "-9223372036854775808"
#define FLOAT_TOP "1.79769e+308"

TEST(a_hub_passes_every_value_and_changed_only_new_ones) {
    EXPECT("hub", "in=2 in=2 in=[1,2,3] in=true", "out=2 out=2 out=[1,2,3] out=true");
    EXPECT("changed", "in=false in=false in=2 in=2 in=3 in=2", "out=false out=2 out=3 out=2");
}

TEST(a_constant_emits_once_at_the_start) {
    EXPECT("constant, value: 2.5", "+100 flush +100", "out=2.5");
    EXPECT("constant, type: color, value: '#ff8000'", "+1", "out=#ff8000ff");
    EXPECT("constant, type: vec3", "+1", "out=[0,0,0]");
}

TEST(a_gate_and_a_branch_steer_values) {
    EXPECT("gate", "in=1 open=true in=2 open=false in=3", "out=2");
    EXPECT("gate, open: true", "in=true open=false in=false", "out=true");
    EXPECT("branch", "in=1 condition=true in=2", "if_false=1 if_true=2");
}

TEST(a_pulse_ends_where_it_began) {
    EXPECT("gate, open: true", "in! open=false +50 in! +50", "out=true @50 out=false");
    EXPECT("branch", "in! condition=true +50 in! +50",
           "if_false=true @50 if_false=false if_true=true @100 if_true=false");
}

TEST(select_and_sample_emit_remembered_values) {
    EXPECT("select, if_true: 5", "if_false=2 if_true=6 in=true if_false=3 if_true=7 in=false",
           "out=2 out=6 out=7 out=3");
    EXPECT("sample, type: int, value: 4", "in^ value=5 value=6 in^", "out=4 out=6");
}

TEST(logic_nodes_follow_their_truth_tables) {
    const char *all = "a=false a=true b=true a=false";
    EXPECT("and", all, "out=false out=false out=true out=false");
    EXPECT("or", all, "out=false out=true out=true out=true");
    EXPECT("xor", all, "out=false out=true out=false out=true");
    EXPECT("invert", "in=true in=false", "out=false out=true");
}

TEST(compare_has_six_comparisons) {
    const char *all = "a=1 a=2 a=3";
    EXPECT("compare, b: 2", all, "out=false out=true out=false");
    EXPECT("compare, b: 2, is: not_equal", all, "out=true out=false out=true");
    EXPECT("compare, b: 2, is: less", all, "out=true out=false out=false");
    EXPECT("compare, b: 2, is: at_most", all, "out=true out=true out=false");
    EXPECT("compare, b: 2, is: greater", all, "out=false out=false out=true");
    EXPECT("compare, b: 2, is: at_least", all, "out=false out=true out=true");
    EXPECT("compare, b: 2, tolerance: 0.5", "a=2.5 a=2.6", "out=true out=false");
    EXPECT("compare, type: int, b: " INT_TOP, "a=9223372036854775806", "out=false");
    EXPECT("compare, type: entity", "a=4 b=4", "out=false out=true");
}

TEST(arithmetic_works_on_floats_ints_and_vectors) {
    EXPECT("add", "a=1.5 b=2", "out=1.5 out=3.5");
    EXPECT("subtract, type: vec3, b: [1, 1, 1]", "a=[1,2,3]", "out=[0,1,2]");
    EXPECT("multiply, b: -2", "a=4 a=0", "out=-8 out=0");
    EXPECT("divide, b: 2", "a=-7 b=0", "out=-3.5 out=0");
    EXPECT("divide, type: int, b: 2", "a=-7 b=0", "out=-3 out=0");
    EXPECT("modulo, b: 3", "a=7.5 a=-1 a=-1e-30 b=0", "out=1.5 out=2 out=0 out=0");
    EXPECT("modulo, type: int, b: 3", "a=-1 b=-3 a=1 b=0", "out=2 out=-1 out=-2 out=0");
    EXPECT("min, b: 2", "a=1 a=3", "out=1 out=2");
    EXPECT("max, type: int, b: 2", "a=1 a=3", "out=2 out=3");
    EXPECT("abs", "in=-2 in=2", "out=2 out=2");
}

TEST(numbers_stop_at_their_limits) {
    EXPECT("add, type: int, b: 1", "a=" INT_TOP, "out=" INT_TOP);
    EXPECT("subtract, type: int, b: 1", "a=" INT_BOTTOM, "out=" INT_BOTTOM);
    EXPECT("multiply, type: int, a: " INT_BOTTOM, "b=-1 b=2", "out=" INT_TOP " out=" INT_BOTTOM);
    EXPECT("divide, type: int, b: -1", "a=" INT_BOTTOM, "out=" INT_TOP);
    EXPECT("modulo, type: int, b: -1", "a=" INT_BOTTOM, "out=0");
    EXPECT("multiply, b: 1e308", "a=-1e308", "out=-" FLOAT_TOP);
    EXPECT("scale, by: 1e308", "in=[10,0,-10]", "out=[" FLOAT_TOP ",0,-" FLOAT_TOP "]");
    EXPECT("distance, b: [-1e308, 0, 0]", "a=[1e308,0,0]", "out=" FLOAT_TOP);
    EXPECT("lerp, a: -1e308, b: 1e308", "t=0.5 t=1", "out=0 out=1e+308");
    EXPECT("range_map, in_max: 1e-300, clamp: false", "in=1e300", "out=" FLOAT_TOP);
    EXPECT("round", "in=1e300", "out=" INT_TOP);
}

static const char *extreme(rw_type type, uint64_t *random) {
    static const char *const floats[] = {"0", "-1", "0.5", "1e-300", "1.7e308", "-1.7e308"};
    static const char *const ints[] = {"0", "1", "-1", INT_TOP, INT_BOTTOM};
    static const char *const vectors[] = {"[0,0,0]", "[1.7e308,-1.7e308,1e-300]",
                                          "[-1.7e308,0,1.7e308]"};
    uint64_t pick = rw_random(random);
    if (type == RW_TYPE_FLOAT)
        return floats[pick % RW_COUNT_OF(floats)];
    if (type == RW_TYPE_INT)
        return ints[pick % RW_COUNT_OF(ints)];
    if (type == RW_TYPE_VEC3 || type == RW_TYPE_ANY)
        return vectors[pick % RW_COUNT_OF(vectors)];
    if (type == RW_TYPE_BOOL)
        return pick % 2 ? "true" : "false";
    return type == RW_TYPE_COLOR ? "#ffffffff" : ints[pick % 2];
}

static void feed_extremes(const rw_node_kind *kind, const char *node, rw_type chosen) {
    uint64_t random = 1;
    rw_buffer script = {0};
    for (int i = 0; i < 150; i++) {
        const rw_node_port *port =
            &kind->inputs[rw_random(&random) % rw_node_port_count(kind->inputs)];
        rw_buffer_format(&script, "%s=%s ", port->name,
                         extreme(port->type == RW_TYPE_CHOSEN ? chosen : port->type, &random));
    }
    const char *result = rig_play(node, (char *)script.data, NULL, 0);
    ck_assert_msg(!strstr(result, "nan") && !strstr(result, "inf"), "%s: %s", node, result);
    rw_buffer_free(&script);
}

/* It covers each new row too. Under UBSan it also finds any overflow. */
TEST(no_node_makes_nan_or_infinity_of_extreme_values) {
    for (size_t i = 0; rw_node_kind_at(i); i++) {
        const rw_node_kind *kind = rw_node_kind_at(i);
        if (!kind->inputs[0].name || kind->params[0].required)
            continue;
        feed_extremes(kind, kind->name, RW_TYPE_FLOAT);
        for (const rw_node_param *param = kind->params; param->name; param++)
            for (size_t n = 0; param->kind == RW_PARAM_TYPE && param->choices && param->choices[n];
                 n++) {
                char node[64];
                snprintf(node, sizeof node, "%s, type: %s", kind->name, param->choices[n]);
                rw_type type = RW_TYPE_BOOL;
                while (strcmp(rw_type_names[type], param->choices[n]) != 0)
                    type++;
                feed_extremes(kind, node, type);
            }
    }
}

TEST(round_goes_four_ways) {
    EXPECT("round", "in=2.5 in=-2.4", "out=3 out=-2");
    EXPECT("round, way: down", "in=2.5 in=-2.4", "out=2 out=-3");
    EXPECT("round, way: up", "in=2.4 in=-2.5", "out=3 out=-2");
    EXPECT("round, way: toward_zero", "in=2.6 in=-2.6", "out=2 out=-2");
}

TEST(ranges_may_be_reversed_or_empty) {
    EXPECT("clamp", "in=-1 in=0.5 in=2", "out=0 out=0.5 out=1");
    EXPECT("clamp, min: 5, max: 2", "in=1 in=9", "out=2 out=5");
    EXPECT("range_map, in_max: 10, out_min: 100, out_max: 0", "in=2.5 in=20", "out=75 out=0");
    EXPECT("range_map, in_max: 10, clamp: false", "in=20", "out=2");
    EXPECT("range_map, in_min: 1", "in=0.9 in=1", "out=0 out=1");
}

TEST(lerp_blends_numbers_vectors_and_colours) {
    EXPECT("lerp, a: 2, b: 4", "t=0 t=0.25 t=1", "out=2 out=2.5 out=4");
    EXPECT("lerp, type: vec3, b: [2, 4, -6]", "t=0.5", "out=[1,2,-3]");
    EXPECT("lerp, type: color, a: '#ff000000', b: '#0010ffff'", "t=0.5", "out=#80088080");
}

TEST(vectors_and_colours_join_and_split) {
    EXPECT("make_vec3, x: 1, z: 3", "y=2", "out=[1,2,3]");
    EXPECT("split_vec3", "in=[1,2,3]", "x=1 y=2 z=3");
    EXPECT("scale, by: 2", "in=[1,2,3]", "out=[2,4,6]");
    EXPECT("distance, b: [1, 1, 1]", "a=[3,4,7]", "out=7");
    EXPECT("make_color, r: 1", "g=0.5", "out=#ff8000ff");
    EXPECT("split_color", "in=#ff330066", "r=1 g=0.2 b=0 a=0.4");
}

TEST(random_numbers_follow_the_seed_and_fill_their_range) {
    const char *draws = "in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^ in^";
    const char *dice = rig_play("random, type: int, min: 3, max: 1", draws, NULL, 1);
    ck_assert(strstr(dice, "1") && strstr(dice, "2") && strstr(dice, "3"));
    ck_assert_uint_eq(strspn(dice, "out= 123"), 18 * strlen("out=1 ") - 1);
    ck_assert_str_eq(rig_play("random", draws, NULL, 1), rig_play("random", draws, NULL, 1));
    ck_assert_str_ne(rig_play("random", draws, NULL, 1), rig_play("random", draws, NULL, 2));
    ck_assert_str_eq(rig_play("random, seed: 0", draws, NULL, 1),
                     rig_play("random, seed: 0", draws, NULL, 2));
    EXPECT("random", "min=4 max=4 in^", "out=4");
    ck_assert_str_ne(
        rig_play("random, type: int, min: " INT_BOTTOM ", max: " INT_TOP, "in^", NULL, 1), "");
}

TEST(an_edge_pulses_on_changes_only) {
    EXPECT("edge", "in=false in=true +50 in=true in=false", "out! either! @50 fell! either!");
}

TEST(a_reset_wins_over_what_comes_with_it) {
    EXPECT("latch", "set^ reset^ set&reset^", "out=true out=false out=false");
    EXPECT("toggle", "in^ in^ in^ reset^ in&reset^ in^",
           "out=true out=false out=true out=false out=false out=true");
    EXPECT("once", "in^ in^ in&reset^ +99 in^ in^", "out! @99 out!");
    EXPECT("counter", "in^ in&reset^", "out=1 out=0");
}

TEST(a_counter_counts_rises) {
    EXPECT("counter", "in=true in=true in=false in=true", "out=1 out=2");
    EXPECT("counter", "in! in! in!", "out=1 out=2 out=3");
    EXPECT("counter, goal: 2", "in^ in^ in&down^ in^ reset^ down^",
           "out=1 out=2 reached! out=2 out=3 out=0 out=-1");
}

TEST(a_sequence_steps_and_loops) {
    EXPECT("sequence, steps: 2", "in^ in^ in^ reset^ in^",
           "out=1 step1! out=2 step2! out=1 step1! out=0 out=1 step1!");
    EXPECT("sequence, steps: 5, loop: false", "in^ in^ in^ in^ in^ in^",
           "out=1 step1! out=2 step2! out=3 step3! out=4 step4! out=5");
}

TEST(a_delay_keeps_every_value_until_it_is_cancelled) {
    EXPECT("delay, ms: 100", "in=1 in=2 +30 in=3 +500", "@100 out=1 out=2 @130 out=3");
    EXPECT("delay, ms: 100", "in=1 +30 cancel^ in=2 +500", "@130 out=2");
    EXPECT("delay, ms: 0", "in=1 +50", "@1 out=1");
    EXPECT("delay, ms: 100, retrigger: true", "in=1 +99 in=2 +500", "@199 out=2");
}

TEST(a_delay_never_leaves_half_a_pulse) {
    EXPECT("delay, ms: 200, retrigger: true", "in! +100 in! +500", "@300 out=true @350 out=false");
    EXPECT("delay, ms: 200, retrigger: true", "in! +220 in! +500",
           "@200 out=true @221 out=false @420 out=true @470 out=false");
    EXPECT("delay, ms: 200", "in! +220 cancel^ +500", "@200 out=true @221 out=false");
}

TEST(a_hold_outlasts_its_input) {
    EXPECT("hold, ms: 100", "in=false in=true +500 in=false +50 in=false +500",
           "out=true @600 out=false");
    EXPECT("hold, ms: 100", "in^ +99 in^ +500", "out=true @199 out=false");
}

TEST(a_cooldown_rests_after_each_trigger_that_passes) {
    EXPECT("cooldown, ms: 100", "in^ +99 in^ +1 in^ +60 reset^ in^",
           "out! @99 blocked! @100 out! @160 out!");
}

TEST(an_interval_pulses_while_enabled) {
    EXPECT("interval, ms: 70", "+100 enabled=true +50 enabled=false +500 enabled=true +70",
           "@70 out! @140 out! @720 out!");
    EXPECT("interval, ms: 70, enabled: false", "+500", "");
}

TEST(time_nodes_emit_on_a_flush) {
    EXPECT("sine", "flush +250 flush +500 flush +500", "out=0.5 @250 out=1 @750 out=0");
    EXPECT("sine, ms: 400, phase: 0.25", "+4000000000000 flush", "@4000000000000 out=1");
    EXPECT("game_time", "+1500 flush +10", "@1500 out=1.5");
}

TEST(player_nodes_hear_their_own_happening) {
    const rw_happening joined = {RW_HAPPENING_PLAYER_JOINED, 5},
                       left = {RW_HAPPENING_PLAYER_LEFT, 6};
    ck_assert_str_eq(rig_play("player_joined", "happen", &joined, 0), "out! entity=e5");
    ck_assert_str_eq(rig_play("player_joined", "happen", &left, 0), "");
    ck_assert_str_eq(rig_play("player_left", "happen", &left, 0), "out! entity=e6");
}

TEST(zone_nodes_filter_by_zone_and_visitor) {
    const char *tags[] = {"deer", "animal"}, *zone_tags[] = {"plate"};
    rw_happening seen = {RW_HAPPENING_ZONE_ENTERED, 5, 0, {tags, 2}, 9, "west", {zone_tags, 1}};
    const char *hear[] = {"zone_entered", "zone_entered, zone: west, zone_tag: plate, tag: animal"};
    const char *deaf[] = {"zone_exited", "zone_entered, zone: east", "zone_entered, zone_tag: deer",
                          "zone_entered, tag: plate"};
    for (size_t i = 0; i < RW_COUNT_OF(hear); i++)
        ck_assert_str_eq(rig_play(hear[i], "happen", &seen, 0), "out! entity=e5");
    for (size_t i = 0; i < RW_COUNT_OF(deaf); i++)
        ck_assert_str_eq(rig_play(deaf[i], "happen", &seen, 0), "");
    seen.kind = RW_HAPPENING_ZONE_EXITED;
    ck_assert_str_eq(rig_play("zone_exited, zone: west", "happen", &seen, 0), "out! entity=e5");
}

TEST(world_nodes_act_only_when_their_main_input_fires) {
    EXPECT("spawn, prefab: deer", "position=[1,2,3] in^", "spawn(deer,[1,2,3])");
    EXPECT("spawn, prefab: deer, at_source: true", "in^", "spawn(deer,none)");
    EXPECT("release", "in^ entity=4 in^", "release(,none,e4)");
    EXPECT("set_property, property: hp", "entity=4 in=3", "set(hp,3,e4)");
    EXPECT("send_event, event: won", "in^ value=2 in^", "event(won,none) event(won,2)");
    EXPECT("log, message: hello", "in=2", "log(hello,2)");
    EXPECT("log", "in=true", "log(,true)");
    EXPECT("cause", "in^", "source=e7 instigator=e8");
}

TEST(an_action_has_six_kinds_of_target) {
    EXPECT("release, name: door, tag: deer", "in^", "release(,none,name:door)");
    EXPECT("set_property, property: hp, tag: deer", "in=1", "set(hp,1,tag:deer)");
    EXPECT("release, target: source", "entity=4 in^", "release(,none,e7)");
    EXPECT("release, target: instigator", "in^", "release(,none,e8)");
    EXPECT("release, target: self", "entity=4 in^", "");
}

TEST(parameters_that_would_break_a_node_are_refused) {
    const char *cases[][2] = {
        {"sine, ms: 0", "0"},          {"delay, ms: -1", "-1"}, {"sequence, steps: 0", "0"},
        {"add, type: color", "color"}, {"spawn", "prefab"},     {"compare, is: bigger", "bigger"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(cases); i++)
        ck_assert_msg(strstr(rig_refusal(cases[i][0]), cases[i][1]), "%s",
                      rig_refusal(cases[i][0]));
}

static void claim_names(json_t *taken, const json_t *items, const char *key) {
    size_t i;
    const json_t *item;
    json_array_foreach (items, i, item) {
        const char *name = json_string_value(json_object_get(item, key));
        ck_assert_msg(name && !json_object_get(taken, name), "%s is taken", name);
        json_object_set_new(taken, name, json_true());
    }
}

/* A row with no group or summary would be left out of the catalogue. */
TEST(every_row_is_in_the_catalogue_and_its_names_do_not_clash) {
    json_t *catalogue = rw_catalogue(), *names = json_object(), *kind;
    const json_t *kinds = json_object_get(catalogue, "kinds");
    claim_names(names, kinds, "kind");
    for (size_t i = 0; rw_node_kind_at(i); i++) {
        const rw_node_kind *row = rw_node_kind_at(i);
        ck_assert_msg(json_object_get(names, row->name) && row->run, "%s", row->name);
        ck_assert_uint_le(row->state_count, RW_NODE_STATE_MAX);
        for (const rw_node_param *param = row->params; param->name; param++)
            ck_assert_ptr_nonnull(param->summary);
    }
    size_t i;
    json_array_foreach (kinds, i, kind) {
        json_t *keys = json_pack("{sb sb}", "kind", true, "at", true);
        claim_names(keys, json_object_get(kind, "inputs"), "name");
        claim_names(keys, json_object_get(kind, "params"), "name");
        json_decref(keys);
    }
    json_decref(names);
    json_decref(catalogue);
}
