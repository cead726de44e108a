#include "links/trace.h"

#include "base/memory.h"
#include "links/scene.h"
#include "wire/wire.h"

#include <inttypes.h>

typedef struct {
    char *prefab, *node, *port;
    rw_value value; /* owned */
    uint64_t count;
    /* An overflow is not logged again before this. Lateness has its own, so it hides no loss. */
    int64_t loss_quiet_until_ms, late_quiet_until_ms;
} tally;

static void free_tallies(rw_dict *tallies) {
    rw_dict cursor = *tallies;
    for (tally *each; (each = rw_dict_next(&cursor));) {
        free(each->prefab);
        free(each->node);
        free(each->port);
        rw_value_free(&each->value);
        free(each);
    }
    rw_dict_free(tallies);
    *tallies = (rw_dict){0};
}

void rw_trace_free(rw_trace *trace) {
    free_tallies(&trace->outputs);
    free_tallies(&trace->overflows);
}

static tally *tally_of(rw_scene *scene, rw_dict *tallies, const char *prefab, const char *node,
                       const char *port) {
    const char *key = rw_arena_format(&scene->env->scratch, "%s %s %s", prefab, node, port);
    tally *found = rw_dict_get(tallies, key);
    if (!found) {
        found = RW_NEW(tally);
        *found = (tally){rw_strdup(prefab), rw_strdup(node), rw_strdup(port)};
        rw_dict_put(tallies, key, found);
    }
    return found;
}

bool rw_trace_on(const rw_scene *scene) {
    return scene->time_ms < scene->wiring.trace.until_ms;
}

static void report_outputs(const rw_dict *outputs, const char *prefab, RwBus__Trace *report,
                           rw_arena *arena) {
    report->outputs =
        rw_wire_array(&rw_bus__traced_output__descriptor, rw_dict_count(outputs), arena);
    rw_dict cursor = *outputs;
    for (const tally *each; (each = rw_dict_next(&cursor));) {
        if (strcmp(each->prefab, prefab) != 0)
            continue;
        RwBus__TracedOutput *output = report->outputs[report->n_outputs++];
        output->node = each->node;
        output->port = each->port;
        output->value = rw_value_to_wire(each->value, arena);
        output->count = each->count;
    }
}

static void report_overflows(const rw_dict *overflows, const char *prefab, RwBus__Trace *report,
                             rw_arena *arena) {
    report->overflows =
        rw_wire_array(&rw_bus__traced_overflow__descriptor, rw_dict_count(overflows), arena);
    rw_dict cursor = *overflows;
    for (const tally *each; (each = rw_dict_next(&cursor));) {
        if (strcmp(each->prefab, prefab) != 0)
            continue;
        RwBus__TracedOverflow *overflow = report->overflows[report->n_overflows++];
        overflow->node = each->node;
        overflow->count = each->count;
    }
}

RwBus__Trace *rw_trace_watch(rw_scene *scene, const char *prefab) {
    rw_trace *trace = &scene->wiring.trace;
    rw_arena *arena = &scene->env->scratch;
    if (!rw_trace_on(scene))
        free_tallies(&trace->outputs);
    trace->until_ms = scene->time_ms + RW_TRACE_MS + scene->kind->flush_ms;
    RwBus__Trace *report = rw_wire_new(&rw_bus__trace__descriptor, arena);
    report->pack = scene->pack->hash;
    report_outputs(&trace->outputs, prefab, report, arena);
    report_overflows(&trace->overflows, prefab, report, arena);
    return report;
}

static void note_overflow(rw_scene *scene, const char *prefab, const char *node, const char *reason,
                          uint64_t count, bool late) {
    tally *overflow = tally_of(scene, &scene->wiring.trace.overflows, prefab, node, "");
    overflow->count += count;
    int64_t *quiet_until_ms =
        late ? &overflow->late_quiet_until_ms : &overflow->loss_quiet_until_ms;
    if (scene->time_ms < *quiet_until_ms)
        return;
    *quiet_until_ms = scene->time_ms + RW_TRACE_LOG_PERIOD_MS;
    RW_LOG_WARN("node_overflowed", RW_ROOM_FIELDS(scene), RW_TEXT("prefab", prefab),
                RW_TEXT("node", node), RW_TEXT("reason", reason), RW_INT("count", overflow->count));
}

void rw_trace_overflow(rw_scene *scene, const char *prefab, const char *node, const char *reason,
                       uint64_t count) {
    note_overflow(scene, prefab, node, reason, count, false);
}

void rw_trace_note(rw_scene *scene, const RwBus__EvaluateAnswer *answer) {
    for (size_t i = 0; i < answer->n_overflows; i++) {
        const RwBus__Overflow *each = answer->overflows[i];
        note_overflow(scene, each->prefab, each->node, each->reason, each->count, each->late);
    }
    for (size_t i = 0; i < answer->n_emissions; i++) {
        const RwBus__Emission *each = answer->emissions[i];
        rw_value value;
        if (rw_value_from_wire(each->value, &scene->env->scratch, &value))
            continue;
        tally *output =
            tally_of(scene, &scene->wiring.trace.outputs, each->prefab, each->node, each->port);
        rw_value_free(&output->value);
        output->value = rw_value_copy(value);
        output->count += each->count;
    }
}

static rw_field value_field(rw_value value, rw_arena *arena) {
    switch (value.type) {
    case RW_TYPE_BOOL:
        return RW_BOOL("value", value.flag);
    case RW_TYPE_UNIT:
    case RW_TYPE_FLOAT:
        return RW_FLOAT("value", value.number);
    case RW_TYPE_INT:
        return RW_INT("value", value.integer);
    case RW_TYPE_VEC3:
        return RW_TEXT("value", rw_arena_format(arena, "[%g, %g, %g]", value.vec3.x, value.vec3.y,
                                                value.vec3.z));
    case RW_TYPE_COLOR:
        return RW_TEXT("value", rw_arena_format(arena, "#%08" PRIx32, value.color));
    case RW_TYPE_ENTITY:
        return RW_TEXT("value", rw_arena_format(arena, "%" PRIu64, value.entity));
    default:
        return RW_TEXT("value", value.type == RW_TYPE_TEXT ? value.text : "");
    }
}

void rw_trace_log(rw_scene *scene, const rw_effect *effect) {
    rw_trace *trace = &scene->wiring.trace;
    if (scene->time_ms >= trace->lines_until_ms) {
        trace->lines_until_ms = scene->time_ms + RW_TRACE_LOG_PERIOD_MS;
        trace->lines = 0;
    }
    if (trace->lines == RW_TRACE_LINES_MAX) {
        rw_trace_overflow(scene, effect->prefab, effect->node,
                          "the room's graphs logged more than 20 lines in 10 s", 1);
        return;
    }
    trace->lines++;
    RW_LOG_INFO("wiring_log", RW_ROOM_FIELDS(scene), RW_TEXT("prefab", effect->prefab),
                RW_TEXT("node", effect->node), RW_TEXT("message", effect->name),
                value_field(effect->value, &scene->env->scratch));
}
