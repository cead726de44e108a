#include "evaluate.h"

#include "wire/wire.h"

#include <math.h>

_Static_assert((int)RW_ADDRESS_OBJECT == RW_BUS__ADDRESS__ADDRESS_OBJECT &&
                   (int)RW_ADDRESS_TAG == RW_BUS__ADDRESS__ADDRESS_TAG &&
                   (int)RW_ADDRESS_NEARBY == RW_BUS__ADDRESS__ADDRESS_NEARBY &&
                   (int)RW_ADDRESS_INSTIGATOR == RW_BUS__ADDRESS__ADDRESS_INSTIGATOR,
               "addresses are numbered as on the bus");

/* Returns NULL, or else why the signal is invalid. */
static const char *read_signal(const rw_pack *pack, const rw_room_kind *kind,
                               const RwBus__Signal *signal, rw_arena *arena, rw_value *value) {
    if (signal->prefab >= pack->prefabs.count)
        return "a signal names a prefab that the pack lacks";
    const rw_prefab *prefab = &pack->prefabs.items[signal->prefab];
    if (signal->output >= prefab->outputs.count)
        return "a signal names an output that its prefab lacks";
    if (signal->object > kind->objects.count ||
        (signal->object && kind->objects.items[signal->object - 1].prefab != prefab))
        return "a signal names an object that is not placed, or is of another prefab";
    const RwBus__Cause *cause = signal->cause;
    if (cause && !(isfinite(cause->x) && isfinite(cause->y) && isfinite(cause->z)))
        return "a signal's position is not finite";

    const char *fault = rw_value_from_wire(signal->value, arena, value);
    if (fault)
        return fault;
    rw_type type = prefab->outputs.items[signal->output].type;
    if (!rw_type_converts(value->type, type))
        return "a signal's value does not convert to its output's type";
    *value = rw_value_convert(*value, type);
    return NULL;
}

static void note_fault(rw_evaluation *result, const char *fault) {
    if (!result->fault)
        result->fault = fault;
}

static void write_deliveries(const rw_outcome *outcome, const RwBus__EvaluateRequest *request,
                             RwBus__EvaluateAnswer *answer, rw_arena *arena) {
    answer->deliveries =
        rw_wire_array(&rw_bus__delivery__descriptor, outcome->effects.count, arena);
    RW_EACH (delivery, outcome->effects) {
        RwBus__Delivery *wire = answer->deliveries[answer->n_deliveries++];
        wire->address = (RwBus__Address)delivery->address.kind;
        wire->name = delivery->address.name;
        wire->radius = delivery->address.radius_m;
        wire->input = delivery->name;
        wire->value = rw_value_to_wire(delivery->value, arena);
        wire->cause = request->signals[delivery->cause.source]->cause;
    }
}

rw_evaluation rw_evaluate(rw_evaluator *evaluator, const rw_pack *pack,
                          const RwBus__EvaluateRequest *request, rw_arena *arena) {
    rw_evaluation result = {.answer = RW_BUS__EVALUATE_ANSWER__INIT};
    const rw_room_kind *kind =
        request->kind < pack->kinds.count ? &pack->kinds.items[request->kind] : NULL;
    if (!kind || !kind->graph) {
        result.answer.state = request->state;
        result.invalid = request->n_signals;
        result.fault = kind ? "the room's kind has no graph" : "the pack has no such room kind";
        return result;
    }

    result.fault = rw_evaluator_begin(
        evaluator, &(rw_evaluation_def){{kind->graph}, rw_wire_bytes(request->state)});
    for (size_t i = 0; i < request->n_signals; i++) {
        const RwBus__Signal *signal = request->signals[i];
        rw_source source = {signal->prefab, signal->output, signal->object};
        rw_value value;
        const char *fault = read_signal(pack, kind, signal, arena, &value);
        if (fault) {
            result.invalid++;
            note_fault(&result, fault);
        } else if (rw_evaluator_signal(evaluator, source, value, &(rw_cause){i})) {
            result.evaluated++;
        } else {
            result.overflowed++;
            note_fault(&result, "signals were dropped: one evaluation made too much work");
        }
    }
    const rw_outcome *outcome = rw_evaluator_end(evaluator);
    write_deliveries(outcome, request, &result.answer, arena);
    result.answer.state = rw_wire_field(outcome->state);
    return result;
}
