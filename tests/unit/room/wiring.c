/* A room with its graphs: ports, addresses, waits, instances, effects, limits and the editor. */
#include "script_rig.h"

#include "pack/fixture.h"
#include "wire/wire.h"

#define ROUTER RW_SERVICE_EVENT_ROUTER
#define EAR(name) number(rig_object("ear"), name)
#define WORLD(box, room)                                                                           \
    HEAD "events: [rang]\n"                                                                        \
         "prefabs:\n"                                                                              \
         "  player:\n"                                                                             \
         "    properties: {got: int}\n"                                                            \
         "    inputs: {num: {type: int, do: [set: {got: $value}]}}\n"                              \
         "    outputs: {click: {type: bool, pulse: true}, num: int}\n"                             \
         "  ear: &ear\n"                                                                           \
         "    properties: {heard: int, level: bool, rises: int, last: float}\n"                    \
         "    inputs:\n"                                                                           \
         "      level: {type: bool, do: [add: {heard: 1}, set: {level: $value}]}\n"                \
         "      rise: {type: bool, trigger: true, do: [add: {rises: 1}]}\n"                        \
         "      num: {type: float, do: [add: {heard: 1}, set: {last: $value}]}\n"                  \
         "  box: {<<: *ear, pool: {room_quota: 3}, outputs: {num: int}, " box "}\n"                \
         "  pad: {behaviours: {zone: {tag: box, radius: 1}}}\n"                                    \
         "rooms:\n"                                                                                \
         "  r:\n"                                                                                  \
         "    <<: {" room "}\n"                                                                    \
         "    player: player\n"                                                                    \
         "    commands: {click: {do: [emit: {click: true}]}}\n"                                    \
         "    checkpoint: 50ms\n"                                                                  \
         "    objects: [{name: ear, prefab: ear}, {name: pad, prefab: pad, at: [50, 0, 0]}]\n"
#define ROOM_GAME WORLD("", "graph: g")
#define BOX_GAME WORLD("graph: g", "")
#define GRAPH(nodes, wires)                                                                        \
    "format: 1\n"                                                                                  \
    "nodes: {p: {kind: object, tag: player}, ear: {kind: object, name: ear}, " nodes "}\n"         \
    "wires: [" wires "]\n"
#define DELAY GRAPH("wait: {kind: delay, ms: 1000}", "p.num -> wait.in, wait.out -> ear.num")

static client *ann;
static rw_arena arena;
static const RwBus__RoomAnswer *room_answer;

static void start(const char *game, const char *graph) {
    rig_start(game, graph);
    ann = client_join("ann");
    rig_flush(3);
}

static double number(const rw_entity *entity, const char *property) {
    return rw_value_number(rig_value(entity, property));
}

static void emit(const rw_entity *entity, const char *output, int64_t value) {
    rw_wiring_emit(rig_scene(), entity, RW_INDEX_OF(entity->prefab->outputs, output),
                   RW_INT_VALUE(value), entity->id);
}

static void send(const char *output, int64_t value) {
    emit(client_entity(ann), output, value);
}

static void restart(void) {
    rig_restart(0);
    client_rejoin(ann);
}

static void update(const char *game, const char *graph) {
    rig_publish(bundle_of(game, graph), true);
    rig_run(55);
    client_rejoin(ann);
    ck_assert_str_eq(rig_scene()->pack->hash, rig.pack->hash);
}

static void keep_answer(const RwBus__Answer *answer) {
    room_answer =
        rw_wire_decode(&rw_bus__room_answer__descriptor, rw_wire_bytes(answer->payload), &arena);
}

static const RwBus__RoomAnswer *ask(RwBus__Watch *watch, RwBus__Fire *fire) {
    RwBus__RoomRequest request = RW_BUS__ROOM_REQUEST__INIT;
    request.room = RIG_ROOM;
    request.body_case = watch ? RW_BUS__ROOM_REQUEST__BODY_WATCH : RW_BUS__ROOM_REQUEST__BODY_FIRE;
    if (watch)
        request.watch = watch;
    else
        request.fire = fire;
    RwBus__Request call = {.key = 1,
                           .payload = rw_wire_field(rw_wire_encode(&request.base, &arena))};
    rig.answered = keep_answer;
    rig_send(PEER_OF(RW_SERVICE_ROOM),
             &(RwBus__Message){.body_case = RW_BUS__MESSAGE__BODY_REQUEST, .request = &call});
    rig_flush(3);
    return room_answer;
}

static const RwBus__Trace *watch(void) {
    RwBus__Watch asked = RW_BUS__WATCH__INIT;
    return ask(&asked, NULL)->trace;
}

/* Returns NULL, or else why it was refused. */
static const char *fire(uint64_t id, const char *node, const char *port, rw_value value) {
    RwBus__Fire asked = RW_BUS__FIRE__INIT;
    asked.id = id;
    asked.node = node;
    asked.port = port;
    asked.value = rw_value_to_wire(value, &arena);
    const RwClient__Error *error = ask(NULL, &asked)->error;
    return error ? error->message : NULL;
}

TEST(an_idle_graph_costs_no_call_no_job_and_no_checkpoint) {
    start(ROOM_GAME, DELAY);
    send("num", 1);
    rig_run(2000);
    size_t evaluations = rig.evaluations;
    int64_t writes = rig.redis.writes;
    send("click", 1); /* which no wire leaves */
    rig_run(2000);
    ck_assert(rig.evaluations == evaluations && rig.redis.writes == writes);
    ck_assert_uint_eq(rig_scene()->jobs.by_id.count, 0);
    rig_stop();
}

TEST(a_pulse_is_true_then_false_and_a_trigger_hears_only_rises) {
    start(ROOM_GAME, GRAPH("", "p.click -> ear.level, p.click -> ear.rise"));
    send("click", 1);
    send("click", 1);
    rig_flush(5);
    ck_assert(EAR("heard") == 4 && EAR("level") == 0 && EAR("rises") == 2);
    rig_stop();
}

TEST(a_pulses_false_goes_to_those_who_had_its_true_even_after_a_restart) {
    start(ROOM_GAME, GRAPH("near: {kind: object, tag: box, within: 5}", "p.click -> near.level"));
    uint64_t leaver = spawn("box", 1, 0)->id, comer = spawn("box", 20, 0)->id;
    rw_world *world = &rig_scene()->world;
    rig_flush(1);
    SEND(ann, "click");
    rig_flush(1);
    rig.silent[ROUTER] = true;
    rig_flush(1);
    ck_assert_double_eq(number(rw_world_find(world, leaver), "level"), 1);
    rw_world_move(world, rw_world_find(world, leaver), (rw_vec3){20, 0, 0});
    rw_world_move(world, rw_world_find(world, comer), (rw_vec3){1, 0, 0});
    rig_flush(3);
    restart();
    rig.silent[ROUTER] = false;
    rig_flush(4);
    world = &rig_scene()->world;
    ck_assert_double_eq(number(rw_world_find(world, leaver), "level"), 0);
    ck_assert_double_eq(number(rw_world_find(world, comer), "heard"), 0);
    ck_assert_uint_eq(rig_scene()->wiring.pulses.count, 0);
    rig_stop();
}

TEST(a_tag_reaches_all_and_the_instigator_only_the_one_who_began_it) {
    start(ROOM_GAME, GRAPH("all: {kind: object, tag: box}, who: {kind: object, instigator: true}",
                           "p.num -> all.num, p.num -> who.num"));
    client *bob = client_join("bob");
    const rw_entity *near = spawn("box", 1, 0), *far = spawn("box", 900, 0);
    send("num", 5);
    rig_flush(3);
    ck_assert(number(near, "last") == 5 && number(far, "last") == 5);
    ck_assert(number(client_entity(ann), "got") == 5 && number(client_entity(bob), "got") == 0);
    rig_stop();
}

TEST(a_delay_is_a_timer_job_that_outlasts_a_restart_and_arrives_once) {
    start(ROOM_GAME, DELAY);
    send("num", 7);
    rig_run(500);
    ck_assert_uint_eq(rig_scene()->jobs.by_id.count, 1);
    restart();
    rig_run(300);
    ck_assert(EAR("heard") == 0 && rig_scene()->jobs.by_id.count == 1);
    rig_run(3000);
    ck_assert(EAR("heard") == 1 && EAR("last") == 7 && !rig_scene()->jobs.by_id.count);
    rig_stop();
}

TEST(cancelling_a_delay_cancels_its_job) {
    start(ROOM_GAME, GRAPH("wait: {kind: delay, ms: 1000}",
                           "p.num -> wait.in, p.click -> wait.cancel, wait.out -> ear.num"));
    send("num", 7);
    rig_run(200);
    send("click", 1);
    rig_run(300);
    ck_assert_uint_eq(rig_scene()->jobs.by_id.count, 0);
    rig_run(2000);
    ck_assert_double_eq(EAR("heard"), 0);
    rig_stop();
}

TEST(a_time_driven_node_emits_once_a_flush) {
    start(ROOM_GAME, GRAPH("now: {kind: game_time}", "now.out -> ear.num"));
    double heard = EAR("heard"), seconds = EAR("last");
    rig_flush(20);
    ck_assert_double_eq(EAR("heard"), heard + 20);
    ck_assert_double_eq_tol(EAR("last"), seconds + 1, 1e-9);
    rig_stop();
}

TEST(an_updated_graph_keeps_state_waits_and_unanswered_signals) {
#define COUNTED(nodes, wires)                                                                      \
    GRAPH(nodes "count: {kind: counter}, wait: {kind: delay, ms: 1000}",                           \
          wires "p.click -> count.in, count.out -> wait.in, wait.out -> ear.num")
    start(ROOM_GAME, COUNTED("", ""));
    send("click", 1);
    rig_flush(4);
    rig.silent[ROUTER] = true;
    send("click", 1);
    rig_flush(2);
    update(ROOM_GAME, COUNTED("a: {kind: invert}, ", "p.num -> a.in, "));
    rig.silent[ROUTER] = false;
    send("click", 1);
    rig_run(2000);
    ck_assert(EAR("heard") == 3 && EAR("last") == 3);
    rig_stop();
}

TEST(a_room_whose_graph_is_taken_away_forgets_its_state) {
    start(ROOM_GAME, DELAY);
    send("num", 1);
    rig_flush(3);
    update(WORLD("", ""), NULL);
    rig_run(2000);
    ck_assert(!EAR("heard") && !rig_scene()->wiring.state.length && !rig_scene()->jobs.by_id.count);
    rig_stop();
}

#define OWN_COUNTER                                                                                \
    GRAPH("me: {kind: self}, count: {kind: counter}", "me.num -> count.in, count.out -> me.num")

static void toggle(const rw_entity *box, int times) {
    for (int i = 0; i < 2 * times; i++)
        emit(box, "num", !(i % 2));
}

TEST(each_instance_has_its_own_state_which_reuse_resets) {
    start(BOX_GAME, OWN_COUNTER);
    const rw_entity *one = spawn("box", 0, 0), *other = spawn("box", 1, 0);
    rig_flush(2);
    toggle(one, 3);
    toggle(other, 1);
    rig_flush(3);
    ck_assert(number(one, "last") == 3 && number(other, "last") == 1);
    rw_pools_release(rig_scene(), one);
    ck_assert_ptr_eq(spawn("box", 0, 0), one);
    toggle(one, 1);
    toggle(other, 1);
    rig_flush(3);
    ck_assert(number(one, "last") == 1 && number(other, "last") == 2);
    rig_stop();
}

TEST(a_graph_attached_by_an_update_starts_in_the_entities_that_there_are) {
    start(WORLD("", ""), NULL);
    uint64_t id = spawn("box", 0, 0)->id;
    rig_flush(2);
    update(BOX_GAME, GRAPH("me: {kind: self}, k: {kind: constant, value: 4}", "k.out -> me.num"));
    rig_flush(3);
    restart();
    rig_flush(3);
    const rw_entity *box = rw_world_find(&rig_scene()->world, id);
    ck_assert(number(box, "last") == 4 && number(box, "heard") == 1);
    rig_stop();
}

TEST(takeovers_while_no_router_answers_queue_an_instances_start_once) {
    start(BOX_GAME, GRAPH("me: {kind: self}, k: {kind: constant, value: 4}", "k.out -> me.num"));
    rig.silent[ROUTER] = true;
    uint64_t id = spawn("box", 0, 0)->id;
    for (int i = 0; i < 3; i++) {
        rig_flush(3);
        restart();
    }
    ck_assert_uint_eq(rig_scene()->wiring.signals.count, 1);
    rig.silent[ROUTER] = false;
    rig_flush(10);
    ck_assert_double_eq(number(rw_world_find(&rig_scene()->world, id), "heard"), 1);
    rig_stop();
}

TEST(a_full_queue_drops_signals_but_never_the_start_or_end_of_an_instance) {
    start(BOX_GAME, GRAPH("me: {kind: self}, k: {kind: constant, value: 4}",
                          "k.out -> me.num, me.num -> ear.num"));
    const rw_entity *loud = spawn("box", 0, 0);
    rig_flush(3);
    rig.silent[ROUTER] = true;
    for (int i = 0; i < RW_SIGNALS_MAX + 5; i++)
        emit(loud, "num", i);
    for (int i = 0; i < 10; i++)
        rw_pools_release(rig_scene(), spawn("box", 0, 0));
    const rw_entity *late = spawn("box", 0, 0);
    ck_assert_uint_eq(rig_scene()->wiring.signals.count, RW_SIGNALS_MAX);
    ck_assert_uint_eq(rig.host->env.counts.signals_dropped, 5);
    const RwBus__Trace *trace = rw_trace_watch(rig_scene(), "box");
    ck_assert(strcmp(trace->overflows[0]->node, "me") == 0 && trace->overflows[0]->count == 5);
    rig.silent[ROUTER] = false;
    rig_flush(10);
    ck_assert(EAR("heard") == RW_SIGNALS_MAX && EAR("last") == RW_SIGNALS_MAX - 1);
    ck_assert_double_eq(number(late, "last"), 4);
    rig_stop();
}

TEST(graphs_hear_of_players_who_join_and_leave) {
    start(ROOM_GAME,
          GRAPH("in: {kind: player_joined}, out: {kind: player_left}, n: {kind: counter}",
                "in.out -> n.in, out.out -> n.down, n.out -> ear.num"));
    client *bob = client_join("bob");
    rig_flush(3);
    ck_assert_double_eq(EAR("last"), 2);
    client_leave(bob);
    rig_flush(3);
    ck_assert_double_eq(EAR("last"), 1);
    rig_stop();
}

TEST(a_zones_visitor_can_be_released_and_has_then_left) {
    start(ROOM_GAME,
          GRAPH("in: {kind: zone_entered, zone: pad}, out: {kind: zone_exited, zone: pad},"
                "wait: {kind: delay, ms: 500}, end: {kind: release}",
                "in.entity -> end.entity, in.out -> wait.in,"
                "wait.out -> end.in, out.out -> ear.rise"));
    const rw_entity *box = spawn("box", 50, 0);
    rig_flush(4);
    ck_assert(box->id && !EAR("rises"));
    rig_run(1000);
    ck_assert(!box->id && EAR("rises") == 1);
    rig_stop();
}

TEST(a_graph_sets_properties_and_sends_events_but_cannot_release_a_player) {
    start(ROOM_GAME, GRAPH("in: {kind: player_joined}, mark: {kind: set_property, property: got},"
                           "end: {kind: release}, tell: {kind: send_event, event: rang}",
                           "in.entity -> mark.entity, p.num -> mark.in, in.entity -> end.entity,"
                           "p.num -> end.in, p.num -> tell.in, p.num -> tell.value"));
    send("num", 9);
    rig_flush(3);
    ck_assert_double_eq(number(client_entity(ann), "got"), 9);
    ck_assert(ann->events.count == 1 && ann->events.items[0] == 9);
    rig_stop();
}

TEST(spawns_past_a_quota_and_lines_past_the_log_limit_show_on_their_nodes) {
    start(ROOM_GAME,
          GRAPH("make: {kind: spawn, prefab: box, position: [7, 0, 8]}, say: {kind: log}",
                "p.click -> make.in, p.num -> say.in"));
    for (int i = 0; i < 5; i++)
        send("click", 1);
    for (int i = 0; i < RW_TRACE_LINES_MAX + 1; i++)
        send("num", i);
    rig_flush(4);
    ck_assert_uint_eq(rw_world_near(&rig_scene()->world, (rw_vec3){7, 0, 8}, 0.1)->count, 3);
    const RwBus__Trace *trace = watch();
    ck_assert_uint_eq(trace->n_overflows, 2);
    ck_assert(strcmp(trace->overflows[0]->node, "make") == 0 && trace->overflows[0]->count == 2);
    ck_assert(strcmp(trace->overflows[1]->node, "say") == 0 && trace->overflows[1]->count == 1);
    rig_stop();
}

TEST(lateness_at_a_node_does_not_keep_a_loss_there_out_of_the_log) {
    script_start();
    RwBus__Overflow overflow = RW_BUS__OVERFLOW__INIT;
    overflow.node = "wait";
    overflow.count = 1;
    RwBus__EvaluateAnswer answer = RW_BUS__EVALUATE_ANSWER__INIT;
    answer.overflows = (RwBus__Overflow *[]){&overflow};
    answer.n_overflows = 1;
    for (int i = 0; i < 4; i++) {
        overflow.late = i % 2 == 0;
        overflow.reason = overflow.late ? "ran behind" : "was dropped";
        rw_trace_note(rig_scene(), &answer);
    }
    ck_assert(script_logged("ran behind") == 1 && script_logged("was dropped") == 1);
    script_stop();
}

TEST(effects_that_would_reach_too_many_entities_are_dropped_and_show_on_their_node) {
    enum {
        EARS = 1024,
        ALLOWED = RW_RECIPIENTS_MAX / EARS
    };
    start(ROOM_GAME, GRAPH("all: {kind: object, tag: ear}", "p.num -> all.num"));
    for (int i = 1; i < EARS; i++)
        spawn("ear", 0, 0);
    for (int i = 0; i < ALLOWED + 3; i++)
        send("num", i);
    rig_flush(3);
    ck_assert_double_eq(EAR("heard"), ALLOWED);
    const RwBus__TracedOverflow *overflow = watch()->overflows[0];
    ck_assert(strcmp(overflow->node, "all") == 0 && overflow->count == 3);
    rig_stop();
}

TEST(a_room_traces_only_while_it_is_watched) {
    start(ROOM_GAME, GRAPH("", "p.num -> ear.num"));
    send("num", 1);
    rig_flush(3);
    ck_assert_uint_eq(watch()->n_outputs, 0);
    send("num", 2);
    send("num", 3);
    rig_flush(3);
    const RwBus__Trace *trace = watch();
    ck_assert_uint_eq(trace->n_outputs, 1);
    const RwBus__TracedOutput *output = trace->outputs[0];
    ck_assert(strcmp(output->node, "p") == 0 && strcmp(output->port, "num") == 0);
    ck_assert(output->count == 2 && output->value->int_value == 3);
    rig_run(RW_TRACE_MS + 100);
    ck_assert_uint_eq(watch()->n_outputs, 0);
    rig_stop();
}

TEST(an_output_fired_by_hand_fires_once_however_often_the_request_comes) {
    start(ROOM_GAME, GRAPH("", "p.num -> ear.num"));
    rig.silent[ROUTER] = true;
    ck_assert_ptr_null(fire(1, "p", "num", RW_FLOAT_VALUE(6)));
    restart();
    rig.silent[ROUTER] = false;
    ck_assert_ptr_null(fire(1, "p", "num", RW_FLOAT_VALUE(6)));
    ck_assert_ptr_nonnull(strstr(fire(2, "p", "nom", RW_INT_VALUE(1)), "no wired output p.nom"));
    ck_assert_ptr_nonnull(strstr(fire(3, "p", "num", rw_value_zero(RW_TYPE_VEC3)), "not convert"));
    ck_assert_ptr_nonnull(strstr(fire(4, "p", "num", RW_TEXT_VALUE("x")), "must be a bool"));
    ck_assert(EAR("heard") == 1 && EAR("last") == 6);
    rig_stop();
}

TEST(an_empty_room_that_autostarts_stays_awake_while_its_graph_waits) {
    start(WORLD("", "graph: g, autostart: true"),
          GRAPH("beat: {kind: interval, ms: 1500}", "beat.out -> ear.rise"));
    client_leave(ann);
    rig_run(6100);
    ck_assert_double_eq(EAR("rises"), 4);
    rig_stop();
}
