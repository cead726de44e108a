#include "pack/evaluate.h"

#include "pack/batch.h"
#include "pack/wiring.h"
#include "wire/wire.h"

typedef struct {
    rw_evaluator *evaluator;
    const rw_pack *pack;
    const rw_room_kind *kind;
    rw_arena *arena;
    rw_evaluation result;
} run;

static void note_fault(run *r, size_t signals, const char *fault) {
    r->result.invalid += signals;
    if (!r->result.fault)
        r->result.fault = fault;
}

/* NULL if the pack or the room's kind has no such thing. */
static const rw_prefab *prefab_of(const run *r, rw_source from) {
    if (from.prefab >= r->pack->prefabs.count || from.object > r->kind->objects.count)
        return NULL;
    const rw_prefab *prefab = &r->pack->prefabs.items[from.prefab];
    const rw_placement *object = from.object ? &r->kind->objects.items[from.object - 1] : NULL;
    return !object || (object->name && object->prefab == prefab) ? prefab : NULL;
}

static rw_tag_names name_tags(const run *r, const uint32_t *tags, size_t count) {
    const char **names = RW_ARENA_NEW(r->arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = r->pack->tags.items[tags[i]];
    return (rw_tag_names){names, count};
}

/* Of a visitor that has been released, only the tag that the zone looks for is known. */
static bool describe_visit(const run *r, const rw_signal *signal, rw_happening *happening) {
    const rw_prefab *zone = prefab_of(r, signal->from);
    const rw_behaviour_def *def = zone ? rw_prefab_behaviour(zone, RW_BEHAVIOUR_ZONE) : NULL;
    if (!def)
        return false;
    const rw_prefab *visitor = prefab_of(r, (rw_source){signal->from.output});
    uint32_t object = signal->from.object;
    happening->entity = signal->instigator;
    happening->tags = visitor ? name_tags(r, visitor->tags.items, visitor->tags.count)
                              : name_tags(r, &def->zone.tag, 1);
    happening->zone = signal->source;
    happening->zone_name = object ? r->kind->objects.items[object - 1].name : "";
    happening->zone_tags = name_tags(r, zone->tags.items, zone->tags.count);
    return true;
}

/* These three return false if the evaluator has reached a limit. An invalid signal is skipped. */

static bool run_happening(run *r, const rw_signal *signal, const rw_cause *cause) {
    rw_happening happening = {(rw_happening_kind)signal->kind, signal->source, signal->from.prefab,
                              .zone_name = ""};
    bool visit =
        signal->kind == RW_HAPPENING_ZONE_ENTERED || signal->kind == RW_HAPPENING_ZONE_EXITED;
    if (!visit || describe_visit(r, signal, &happening))
        return rw_evaluator_happen(r->evaluator, &happening, cause);
    note_fault(r, 1, "a signal names a zone that the pack lacks");
    return true;
}

static bool run_output(run *r, const rw_signal *signal, const rw_cause *cause) {
    const rw_prefab *prefab = prefab_of(r, signal->from);
    if (!prefab || signal->from.output >= prefab->outputs.count)
        note_fault(r, 1, "a signal names a prefab, an object or an output that the pack lacks");
    else if (signal->value.type != prefab->outputs.items[signal->from.output].type)
        note_fault(r, 1, "a signal's value is not of its output's type");
    else
        return rw_evaluator_signal(r->evaluator, signal->from, signal->value, cause);
    return true;
}

static bool run_by_hand(run *r, const rw_signal *signal, const rw_cause *cause) {
    const rw_prefab *prefab = prefab_of(r, signal->from);
    const rw_graph *graph = prefab ? prefab->graph : r->kind->graph;
    const char *dot = strrchr(signal->output, '.');
    rw_graph_output output;
    if (graph && dot && signal->value.type && signal->value.type != RW_TYPE_TEXT &&
        rw_graph_find_output(
            graph, rw_arena_copy(r->arena, signal->output, (size_t)(dot - signal->output)), dot + 1,
            &output))
        return rw_evaluator_fire(r->evaluator, output, signal->value, cause);
    note_fault(r, 1, "a signal by hand names an output that the graph lacks");
    return true;
}

/* Returns how many were taken. */
static size_t run_signals(run *r, const rw_signal *signals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const rw_signal *signal = &signals[i];
        const rw_cause cause = {signal->source, signal->instigator, signal->position};
        if (!i || signal->time_ms != signal[-1].time_ms)
            rw_evaluator_advance(r->evaluator, signal->time_ms);
        bool taken = signal->kind == RW_SIGNAL_OUTPUT    ? run_output(r, signal, &cause)
                     : signal->kind == RW_SIGNAL_BY_HAND ? run_by_hand(r, signal, &cause)
                                                         : run_happening(r, signal, &cause);
        if (!taken)
            return i;
    }
    return count;
}

static void write_overflows(run *r, const rw_overflow *overflows, size_t count) {
    RwBus__EvaluateAnswer *answer = &r->result.answer;
    answer->overflows = rw_wire_array(&rw_bus__overflow__descriptor, count, r->arena);
    answer->n_overflows = count;
    for (size_t i = 0; i < count; i++) {
        answer->overflows[i]->prefab = overflows[i].prefab;
        answer->overflows[i]->node = overflows[i].node;
        answer->overflows[i]->reason = overflows[i].reason;
        answer->overflows[i]->count = overflows[i].count;
        answer->overflows[i]->late = overflows[i].late;
        r->result.overflowed += overflows[i].count;
    }
}

static void write_outcome(run *r, const rw_outcome *outcome) {
    RwBus__EvaluateAnswer *answer = &r->result.answer;
    answer->state = rw_wire_field(outcome->state);
    answer->waits = outcome->wake_ms != RW_NO_WAKE;
    answer->wake_ms = answer->waits ? outcome->wake_ms : 0;
    answer->flushes = outcome->flushes;
    answer->effects = rw_effects_write(outcome->effects.items, outcome->effects.count, r->arena);
    r->result.effects = outcome->effects.count;
    write_overflows(r, outcome->overflows.items, outcome->overflows.count);
    answer->emissions =
        rw_wire_array(&rw_bus__emission__descriptor, outcome->trace.count, r->arena);
    RW_EACH (entry, outcome->trace) {
        RwBus__Emission *emission = answer->emissions[answer->n_emissions++];
        emission->prefab = entry->prefab;
        emission->node = entry->node;
        emission->port = entry->port;
        emission->value = rw_value_to_wire(entry->value, r->arena);
        emission->count = entry->count;
    }
}

rw_evaluation rw_evaluate(rw_evaluator *evaluator, const rw_pack *pack,
                          const RwBus__EvaluateRequest *request, rw_arena *arena) {
    run r = {evaluator, pack, .arena = arena, .result.answer = RW_BUS__EVALUATE_ANSWER__INIT};
    RwBus__EvaluateAnswer *answer = &r.result.answer;
    size_t count = request->signals ? request->signals->n_kinds : 0;
    answer->state = request->state;
    answer->taken = (uint32_t)count;
    r.kind = request->kind < pack->kinds.count ? &pack->kinds.items[request->kind] : NULL;
    if (!r.kind) {
        note_fault(&r, count, "the pack has no such room kind");
        return r.result;
    }

    const rw_evaluation_def def = {rw_pack_graphs(pack, r.kind), rw_wire_bytes(request->state),
                                   r.kind->tick_ms, request->seed, request->trace};
    r.result.fault = rw_evaluator_begin(evaluator, &def);
    const rw_signal *signals = count ? rw_signals_read(request->signals, arena) : NULL;
    if (signals)
        answer->taken = (uint32_t)run_signals(&r, signals, count);
    else if (count)
        note_fault(&r, count, "the signals' columns are malformed");
    r.result.evaluated = answer->taken - r.result.invalid;
    /* Time must not pass a signal that has yet to run. */
    bool all = !signals || answer->taken == count;
    answer->time_ms = all ? request->time_ms : signals[answer->taken].time_ms;
    if (all)
        rw_evaluator_advance(evaluator, answer->time_ms);
    rw_evaluator_flush(evaluator);

    write_outcome(&r, rw_evaluator_end(evaluator));
    return r.result;
}
