/* Decides which instances each signal, happening and moment of time reaches. */
#include "graph/evaluator.h"

#include "base/assert.h"
#include "base/memory.h"
#include "graph/run.h"

rw_evaluator *rw_evaluator_create(void) {
    return RW_NEW(rw_evaluator);
}

static void forget(rw_evaluator *self) {
    rw_map_free(&self->by_entity);
    rw_map_free(&self->traced);
    rw_map_free(&self->overflowed);
    rw_waits_clear(&self->waits);
    self->instances.count = 0;
    self->outcome.effects.count = self->outcome.overflows.count = self->outcome.trace.count = 0;
}

void rw_evaluator_destroy(rw_evaluator **evaluator) {
    rw_evaluator *self = *evaluator;
    if (!self)
        return;
    forget(self);
    RW_FREE(self->repeats);
    RW_FREE(self->instances);
    RW_FREE(self->waits.heap);
    RW_FREE(self->outcome.effects);
    RW_FREE(self->outcome.overflows);
    RW_FREE(self->outcome.trace);
    rw_arena_free(&self->arena);
    rw_arena_free(&self->last_arena);
    free(self);
    *evaluator = NULL;
}

const char *rw_evaluator_begin(rw_evaluator *evaluator, const rw_evaluation_def *def) {
    rw_evaluator *self = evaluator;
    forget(self);
    rw_arena older = self->last_arena;
    self->last_arena = self->arena;
    self->arena = older;
    rw_arena_reset(&self->arena);

    self->def = *def;
    self->def.tick_ms = RW_MAX(1, RW_MIN(def->tick_ms, RW_WAIT_MS_MAX));
    self->run = (rw_run){.io = {.tick_ms = self->def.tick_ms, .cause = &self->cause}};
    self->work = self->wake_work = self->wake_effects = self->wait_count = self->serial = 0;
    self->any_taken = self->any_refused = self->all_started = false;
    self->packed_due_ms = RW_NO_WAKE;
    self->room = def->graphs.room ? rw_instance_add(self, def->graphs.room, 0) : NULL;
    return rw_state_load(self);
}

static bool take_signal(rw_evaluator *self) {
    if (!self->any_taken || !rw_evaluator_spent(self, RW_SPENT_SIGNALS)) {
        self->any_taken = true;
        return true;
    }
    if (!self->any_refused)
        rw_report_work(self, "signals are late: there is too much work", true);
    self->any_refused = true;
    return false;
}

/* For what goes to every instance, and so has no bound of its own. */
static bool may_go_on(rw_evaluator *self, const rw_instance *instance) {
    if (!instance->entity || !rw_evaluator_spent(self, RW_SPENT_ALL))
        return true;
    rw_report_work(self, "a signal missed some instances: there is too much work", false);
    return false;
}

static rw_cause own_cause(const rw_instance *instance) {
    return (rw_cause){instance->entity, .at_source = true};
}

/* Unpacking also sheds what an edit has left without a node. */
static void start(rw_evaluator *self, rw_instance *instance, uint64_t instigator) {
    const rw_graph *graph = instance->graph;
    instance->fingerprint = graph->fingerprint;
    if (!graph->starting.count && !instance->packed.length)
        return;
    rw_cause cause = own_cause(instance);
    cause.instigator = instigator;
    rw_signal_begin(self, instance, &cause);
    RW_EACH (node, graph->starting) {
        const rw_cell *cell = instance->cells[*node];
        if (cell && cell->fingerprint == graph->nodes[*node].fingerprint)
            continue;
        rw_signal_prompt(self, *node, RW_WHY_START);
        instance->cells[*node]->fingerprint = graph->nodes[*node].fingerprint;
    }
    rw_signal_settle(self);
}

/* Those that there is no time for start in a later evaluation. */
static void start_all(rw_evaluator *self) {
    self->all_started = true;
    RW_EACH (each, self->instances) {
        rw_instance *instance = *each;
        if (instance->graph && instance->fingerprint != instance->graph->fingerprint &&
            (!instance->entity || !rw_evaluator_spent(self, RW_SPENT_SIGNALS)))
            start(self, instance, 0);
    }
}

static void unpack_due(rw_evaluator *self, int64_t now_ms) {
    self->packed_due_ms = RW_NO_WAKE;
    RW_EACH (each, self->instances) {
        rw_instance *instance = *each;
        if (!instance->graph || instance->cells)
            continue;
        if (instance->due_ms <= now_ms)
            rw_instance_unpack(self, instance);
        else
            self->packed_due_ms = RW_MIN(self->packed_due_ms, instance->due_ms);
    }
}

void rw_evaluator_advance(rw_evaluator *evaluator, int64_t now_ms) {
    rw_evaluator *self = evaluator;
    int64_t *clock_ms = &self->run.io.now_ms;
    now_ms = RW_MAX(*clock_ms, RW_MIN(now_ms, RW_ROOM_MS_MAX));
    if (self->packed_due_ms <= now_ms)
        unpack_due(self, now_ms);
    bool any_woken = false;
    for (rw_wait *wait; (wait = rw_waits_first(&self->waits)) && wait->due_ms <= now_ms;) {
        if (self->wake_work >= RW_WIRE_CROSSINGS_MAX / 2 ||
            self->wake_effects >= RW_EFFECTS_MAX / 2) {
            if (any_woken)
                rw_report_work(self, "waits are late: there is too much work", true);
            break;
        }
        /* One that is late counts from now, so a graph that cannot keep up slows down. */
        *clock_ms = RW_MAX(*clock_ms, wait->due_ms);
        size_t work = self->work;
        size_t effects = self->outcome.effects.count;
        rw_signal_wake(self, wait);
        self->wake_work += self->work - work;
        self->wake_effects += self->outcome.effects.count - effects;
        any_woken = true;
    }
    *clock_ms = now_ms;
    if (!self->all_started)
        start_all(self);
}

/* The outputs that one signal comes from: by tag, by name and as `self`. */
typedef struct {
    rw_graph_listeners lists[3];
    size_t count;
} listening;

static void listen_to(listening *found, rw_graph_listeners all, rw_source source) {
    found->lists[found->count] = rw_graph_listeners_of(all, source);
    found->count += found->lists[found->count].count > 0;
}

static void emit_from(rw_evaluator *self, rw_instance *instance, const listening *from,
                      rw_value value, const rw_cause *cause) {
    for (size_t i = 0; i < from->count; i++)
        RW_EACH (listener, from->lists[i])
            if (listener->outlet->pulse && rw_value_convert(value, RW_TYPE_BOOL).flag)
                rw_signal_end_pulse(self, instance, listener->outlet);
    rw_signal_begin(self, instance, cause);
    for (size_t i = 0; i < from->count; i++)
        RW_EACH (listener, from->lists[i])
            rw_signal_emit(self, listener->outlet, value);
    rw_signal_settle(self);
}

static void find_listeners(const rw_graph *graph, rw_source source, listening *found) {
    found->count = 0;
    listen_to(found, graph->listeners, (rw_source){source.prefab, source.output, 0});
    if (source.object)
        listen_to(found, graph->listeners, source);
}

static rw_instance *instance_of(const rw_evaluator *self, uint64_t entity) {
    return entity ? rw_map_get(&self->by_entity, entity) : NULL;
}

static void signal_attached(rw_evaluator *self, const rw_graph *graph, rw_source source,
                            rw_value value, const rw_cause *cause) {
    listening others;
    find_listeners(graph, source, &others);
    listening own = others;
    listen_to(&own, graph->own, (rw_source){source.prefab, source.output, 0});
    if (!others.count) {
        rw_instance *instance = own.count ? instance_of(self, cause->source) : NULL;
        if (instance && instance->graph == graph)
            emit_from(self, instance, &own, value, cause);
        return;
    }
    self->work += self->instances.count;
    RW_EACH (each, self->instances)
        if ((*each)->graph == graph && may_go_on(self, *each))
            emit_from(self, *each, (*each)->entity == cause->source ? &own : &others, value, cause);
}

bool rw_evaluator_signal(rw_evaluator *evaluator, rw_source source, rw_value value,
                         const rw_cause *cause) {
    rw_evaluator *self = evaluator;
    if (!take_signal(self))
        return false;
    if (self->room) {
        listening from;
        find_listeners(self->room->graph, source, &from);
        if (from.count)
            emit_from(self, self->room, &from, value, cause);
    }
    for (size_t i = 0; i < self->def.graphs.attached_count; i++)
        signal_attached(self, self->def.graphs.attached[i], source, value, cause);
    return true;
}

bool rw_evaluator_fire(rw_evaluator *evaluator, rw_graph_output output, rw_value value,
                       const rw_cause *cause) {
    rw_evaluator *self = evaluator;
    if (!take_signal(self))
        return false;
    rw_graph_listener listener = {.outlet = &output.graph->outlets[output.index]};
    listening from = {{{&listener, 1}}, 1};
    if (self->room && self->room->graph == output.graph) {
        emit_from(self, self->room, &from, value, cause);
        return true;
    }
    RW_EACH (each, self->instances) {
        if ((*each)->graph != output.graph || !may_go_on(self, *each))
            continue;
        rw_cause own = own_cause(*each);
        own.instigator = cause->instigator;
        emit_from(self, *each, &from, value, cause->source ? cause : &own);
    }
    return true;
}

static void prompt_all(rw_evaluator *self, rw_instance *instance, rw_node_list nodes, uint8_t why,
                       const rw_cause *cause) {
    if (!nodes.count || !may_go_on(self, instance))
        return;
    rw_signal_begin(self, instance, cause);
    RW_EACH (node, nodes)
        rw_signal_prompt(self, *node, why);
    rw_signal_settle(self);
}

static void spawn(rw_evaluator *self, const rw_happening *happening, const rw_cause *cause) {
    const rw_graph *graph = rw_graphs_attached(&self->def.graphs, happening->prefab);
    if (!graph || !happening->entity || instance_of(self, happening->entity))
        return;
    if (self->by_entity.count >= RW_INSTANCES_MAX)
        rw_report_overflow(self, graph, NULL, "an entity has no graph: too many others have one");
    else
        start(self, rw_instance_add(self, graph, happening->entity), cause->instigator);
}

static void tell(rw_evaluator *self, rw_instance *instance, const rw_cause *cause) {
    if (instance && instance->graph)
        prompt_all(self, instance, instance->graph->hearing[self->happening->kind],
                   RW_WHY_HAPPENING, cause);
}

bool rw_evaluator_happen(rw_evaluator *evaluator, const rw_happening *happening,
                         const rw_cause *cause) {
    rw_evaluator *self = evaluator;
    if (!take_signal(self))
        return false;
    self->happening = happening;
    switch (happening->kind) {
    case RW_HAPPENING_SPAWNED:
        spawn(self, happening, cause);
        break;
    case RW_HAPPENING_RELEASED:
        if (instance_of(self, happening->entity))
            rw_instance_release(self, instance_of(self, happening->entity));
        break;
    case RW_HAPPENING_ZONE_ENTERED:
    case RW_HAPPENING_ZONE_EXITED:
        tell(self, self->room, cause);
        tell(self, instance_of(self, happening->zone), cause);
        break;
    case RW_HAPPENING_PLAYER_JOINED:
    case RW_HAPPENING_PLAYER_LEFT:
        RW_EACH (instance, self->instances)
            tell(self, *instance, cause);
        break;
    default:
        break;
    }
    self->happening = NULL;
    return true;
}

void rw_evaluator_flush(rw_evaluator *evaluator) {
    RW_EACH (each, evaluator->instances) {
        rw_cause cause = own_cause(*each);
        if ((*each)->graph)
            prompt_all(evaluator, *each, (*each)->graph->flushing, RW_WHY_FLUSH, &cause);
    }
}

const rw_effect *rw_evaluator_effects(const rw_evaluator *evaluator, size_t *count) {
    *count = evaluator->outcome.effects.count;
    return evaluator->outcome.effects.items;
}

const rw_outcome *rw_evaluator_end(rw_evaluator *evaluator) {
    rw_state_save(evaluator);
    return &evaluator->outcome;
}
