#include "reference.h"

const ref_shape ref_shapes[REF_KINDS] = {
    [REF_INPUT] = {"input", "", "$", {0}, {"out"}},
    [REF_OUTPUT] = {"output", "$", "", {"in"}},
    [REF_PORT] = {"port", "$", "$"},
    [REF_HUB] = {"hub", "*", "*", {"in"}, {"out"}},
    [REF_INVERT] = {"invert", "b", "b", {"in"}, {"out"}},
    [REF_AND] = {"and", "bb", "b", {"a", "b"}, {"out"}},
    [REF_XOR] = {"xor", "bb", "b", {"a", "b"}, {"out"}},
    [REF_ADD] = {"add", "ff", "f", {"a", "b"}, {"out"}},
    [REF_CONSTANT] = {"constant", "", "f", {0}, {"out"}},
    [REF_CHANGED] = {"changed", "*", "*", {"in"}, {"out"}},
    [REF_GATE] = {"gate", "*b", "*", {"in", "open"}, {"out"}},
    [REF_LATCH] = {"latch", "!!", "b", {"set", "reset"}, {"out"}},
    [REF_TOGGLE] = {"toggle", "!!", "b", {"in", "reset"}, {"out"}},
    [REF_COUNTER] = {"counter", "!!!", "i!", {"in", "down", "reset"}, {"out", "reached"}},
    [REF_EDGE] = {"edge", "b", "!!!", {"in"}, {"out", "fell", "either"}},
    [REF_ONCE] = {"once", "!!", "!", {"in", "reset"}, {"out"}},
    [REF_DELAY] = {"delay", "*!", "*", {"in", "cancel"}, {"out"}, true},
    [REF_HOLD] = {"hold", "b", "b", {"in"}, {"out"}},
    [REF_INTERVAL] = {"interval", "b", "!", {"enabled"}, {"out"}, true},
    [REF_GAME_TIME] = {"game_time", "", "f", {0}, {"out"}},
};

static rw_value as_port(const ref_node *node, char letter, rw_value value) {
    if (letter == '*')
        return value;
    if (letter == '$')
        return rw_value_convert(value, node->type);
    return rw_value_convert(value, letter == 'f'   ? RW_TYPE_FLOAT
                                   : letter == 'i' ? RW_TYPE_INT
                                                   : RW_TYPE_BOOL);
}

static bool is_bool(rw_value value, bool flag) {
    return value.type == RW_TYPE_BOOL && value.flag == flag;
}

static void send(ref_graph *g, size_t from, size_t output, rw_value value) {
    RW_EACH (wire, g->wires) {
        if (wire->from != from || wire->output != output)
            continue;
        ref_node *to = &g->nodes.items[wire->to];
        to->in[wire->input] = as_port(to, ref_shapes[to->kind].takes[wire->input], value);
        to->arrived[wire->input] = true;
    }
}

static ref_wait *find_wait(ref_graph *g, size_t node, bool is_pulse, size_t output) {
    RW_EACH (wait, g->waits)
        if (wait->node == node && wait->is_pulse == is_pulse && wait->output == output)
            return wait;
    return NULL;
}

static ref_wait take_wait(ref_graph *g, const ref_wait *wait) {
    ref_wait taken = *wait;
    size_t at = (size_t)(wait - g->waits.items);
    RW_ERASE(g->waits, at, 1);
    return taken;
}

static void wait_for(ref_graph *g, size_t node, int64_t ms, rw_value value) {
    RW_PUSH(g->waits, (ref_wait){g->now_ms + (ms ? ms : 1), node, 0, false, g->ending, value});
}

static void cancel(ref_graph *g, size_t node) {
    for (const ref_wait *wait; (wait = find_wait(g, node, false, 0));)
        take_wait(g, wait);
}

static void pulse(ref_graph *g, size_t node, size_t output, bool wanted) {
    if (wanted && find_wait(g, node, true, output)) {
        RW_PUSH(g->repeats, (ref_wait){0, node, output, true, g->ending});
    } else if (wanted) {
        RW_PUSH(g->waits, (ref_wait){g->now_ms + REF_TICK_MS, node, output, true, true});
        send(g, node, output, RW_BOOL_VALUE(true));
    }
}

static void run_delay(ref_graph *g, size_t id, ref_node *n, const bool *fired) {
    bool ending = g->ending && is_bool(n->in[0], false);
    if (fired[1] || (n->option && !ending)) {
        cancel(g, id);
        if (n->on && n->ending)
            wait_for(g, id, 1, RW_BOOL_VALUE(false));
    }
    if (fired[0]) {
        wait_for(g, id, n->number, n->in[0]);
        n->ending = ending;
    }
}

static void run_timed(ref_graph *g, size_t id, ref_node *n) {
    bool in = n->in[0].flag, holds = n->kind == REF_HOLD;
    if (in == holds)
        cancel(g, id);
    else if ((n->on || !holds) && !find_wait(g, id, false, 0))
        wait_for(g, id, n->number, (rw_value){0});
    if (holds && in && !n->on)
        send(g, id, 0, RW_BOOL_VALUE(n->on = true));
}

static void run_remembering(ref_graph *g, size_t id, ref_node *n, const bool *fired) {
    switch (n->kind) {
    case REF_CHANGED:
        if (!rw_value_equal(n->last, n->in[0]))
            send(g, id, 0, n->last = n->in[0]);
        break;
    case REF_GATE:
        if (fired[0] && (n->in[1].flag || (n->on && g->ending && is_bool(n->in[0], false)))) {
            n->on = is_bool(n->in[0], true);
            send(g, id, 0, n->in[0]);
        }
        break;
    case REF_TOGGLE:
        send(g, id, 0, RW_BOOL_VALUE(n->on = fired[1] ? false : !n->on));
        break;
    case REF_COUNTER:
        n->count = fired[2] ? 0 : n->count + fired[0] - fired[1];
        send(g, id, 0, RW_INT_VALUE(n->count));
        pulse(g, id, 1, !fired[2] && fired[0] != fired[1] && n->count == n->number);
        break;
    case REF_EDGE:
        pulse(g, id, n->on ? 1 : 0, n->on != n->in[0].flag);
        pulse(g, id, 2, n->on != n->in[0].flag);
        n->on = n->in[0].flag;
        break;
    case REF_ONCE:
        pulse(g, id, 0, !fired[1] && !n->on);
        n->on = !fired[1];
        break;
    case REF_DELAY:
        run_delay(g, id, n, fired);
        break;
    default:
        run_timed(g, id, n);
    }
}

static void run(ref_graph *g, size_t id, ref_node *n, const bool *fired) {
    if (n->kind == REF_OUTPUT)
        RW_PUSH(g->results, (ref_result){id, n->in[0]});
    else if (n->kind == REF_PORT || n->kind == REF_HUB)
        send(g, id, 0, n->in[0]);
    else if (n->kind == REF_INVERT)
        send(g, id, 0, RW_BOOL_VALUE(!n->in[0].flag));
    else if (n->kind == REF_AND)
        send(g, id, 0, RW_BOOL_VALUE(n->in[0].flag + n->in[1].flag == 2));
    else if (n->kind == REF_XOR)
        send(g, id, 0, RW_BOOL_VALUE(n->in[0].flag + n->in[1].flag == 1));
    else if (n->kind == REF_ADD)
        send(g, id, 0, rw_value_of_number(RW_TYPE_FLOAT, n->in[0].number + n->in[1].number));
    else if (n->kind == REF_CONSTANT)
        send(g, id, 0, RW_FLOAT_VALUE((double)n->number));
    else if (n->kind == REF_GAME_TIME)
        send(g, id, 0, RW_FLOAT_VALUE((double)g->now_ms / 1000));
    else if (n->kind == REF_LATCH)
        send(g, id, 0, RW_BOOL_VALUE(fired[0] && !fired[1]));
    else
        run_remembering(g, id, n, fired);
}

static void visit_all(ref_graph *g) {
    g->signals++;
    RW_EACH (id, g->order) {
        ref_node *n = &g->nodes.items[*id];
        const char *takes = ref_shapes[n->kind].takes;
        bool fired[REF_PORTS] = {0}, runs = n->prompted;
        for (size_t i = 0; takes[i]; i++) {
            fired[i] = n->arrived[i] && (takes[i] != '!' || (n->in[i].flag && !n->high[i]));
            n->high[i] = is_bool(n->in[i], true);
            n->arrived[i] = false;
            runs |= fired[i];
        }
        n->prompted = false;
        if (runs)
            run(g, *id, n, fired);
    }
}

static void wake(ref_graph *g, const ref_wait *due) {
    ref_wait wait = take_wait(g, due);
    ref_node *n = &g->nodes.items[wait.node];
    g->ending = wait.ending;
    if (wait.is_pulse) {
        send(g, wait.node, wait.output, RW_BOOL_VALUE(false));
    } else if (n->kind == REF_INTERVAL) {
        wait_for(g, wait.node, n->number, (rw_value){0});
        pulse(g, wait.node, 0, true);
    } else {
        n->on = is_bool(wait.value, true);
        send(g, wait.node, 0, n->kind == REF_HOLD ? RW_BOOL_VALUE(false) : wait.value);
    }
    visit_all(g);
}

static bool gave_up(const ref_graph *g) {
    return g->signals_max && g->signals >= g->signals_max;
}

/* A pulse that was fired while still high ends, and then begins again. */
static void repeat_pulses(ref_graph *g) {
    for (size_t i = 0; i < g->repeats.count && !gave_up(g); i++) {
        ref_wait again = g->repeats.items[i];
        wake(g, find_wait(g, again.node, true, again.output));
        g->ending = again.ending;
        pulse(g, again.node, again.output, true);
        visit_all(g);
    }
    g->repeats.count = 0;
}

static void prompt(ref_graph *g, ref_kind kind, ref_kind other) {
    RW_EACH (node, g->nodes)
        node->prompted = node->kind == kind || node->kind == other;
    g->ending = false;
    visit_all(g);
    repeat_pulses(g);
}

static bool orders(const ref_graph *g, const ref_wire *wire) {
    return !ref_shapes[g->nodes.items[wire->from].kind].waits;
}

/* First the nodes that nothing feeds, in the file's order; then each as its last wire is passed. */
static void put_in_order(ref_graph *g) {
    RW_EACH (wire, g->wires)
        g->nodes.items[wire->to].count += orders(g, wire);
    for (size_t id = 0; id < g->nodes.count; id++)
        if (!g->nodes.items[id].count)
            RW_PUSH(g->order, id);
    for (size_t i = 0; i < g->order.count; i++)
        RW_EACH (wire, g->wires)
            if (wire->from == g->order.items[i] && orders(g, wire) &&
                --g->nodes.items[wire->to].count == 0)
                RW_PUSH(g->order, wire->to);
}

void ref_start(ref_graph *graph) {
    put_in_order(graph);
    RW_EACH (node, graph->nodes) {
        const char *takes = ref_shapes[node->kind].takes;
        for (size_t i = 0; takes[i]; i++)
            node->in[i] = as_port(node, takes[i], (rw_value){0});
        if (node->kind == REF_INTERVAL)
            node->in[0].flag = true;
        if (node->kind == REF_ADD)
            node->in[1].number = (double)node->number;
    }
    prompt(graph, REF_CONSTANT, REF_INTERVAL);
}

int64_t ref_next_due(const ref_graph *graph) {
    int64_t due_ms = INT64_MAX;
    RW_EACH (wait, graph->waits)
        due_ms = wait->due_ms < due_ms ? wait->due_ms : due_ms;
    return due_ms;
}

void ref_advance(ref_graph *graph, int64_t now_ms) {
    while (!gave_up(graph) && (graph->now_ms = ref_next_due(graph)) <= now_ms) {
        const ref_wait *first = graph->waits.items;
        while (first->due_ms != graph->now_ms)
            first++;
        wake(graph, first);
        repeat_pulses(graph);
    }
    graph->now_ms = now_ms;
}

void ref_fire(ref_graph *graph, size_t node, rw_value value) {
    const ref_node *n = &graph->nodes.items[node];
    value = as_port(n, '$', value);
    const ref_wait *end = n->option && value.flag ? find_wait(graph, node, true, 0) : NULL;
    if (end) {
        wake(graph, end);
        repeat_pulses(graph);
    }
    graph->ending = false;
    if (n->option)
        pulse(graph, node, 0, value.flag);
    else
        send(graph, node, 0, value);
    visit_all(graph);
    repeat_pulses(graph);
}

void ref_flush(ref_graph *graph) {
    prompt(graph, REF_GAME_TIME, REF_GAME_TIME);
}

void ref_free(ref_graph *graph) {
    RW_FREE(graph->nodes);
    RW_FREE(graph->wires);
    RW_FREE(graph->results);
    RW_FREE(graph->order);
    RW_FREE(graph->waits);
    RW_FREE(graph->repeats);
}
