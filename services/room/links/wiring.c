#include "links/wiring.h"

#include "base/assert.h"
#include "links/scene.h"
#include "pack/wiring.h"
#include "wire/wire.h"

enum {
    SIGNALS_PER_CALL = 4096
};

void rw_wiring_emit(rw_scene *scene, const rw_entity *entity, uint32_t output, rw_value value,
                    uint64_t instigator) {
    rw_wiring *wiring = &scene->wiring;
    const rw_prefab *prefab = entity->prefab;
    if (!rw_pack_wired(scene->kind, prefab->index, entity->object, output))
        return;
    bool full = wiring->signals.count >= RW_SIGNALS_MAX;
    if (full && !wiring->overflowing)
        RW_LOG_WARN("signals_overflowed", RW_ROOM_FIELDS(scene), RW_INT("limit", RW_SIGNALS_MAX));
    wiring->overflowing = full;
    if (full) {
        scene->env->counts.signals_dropped++;
        return;
    }
    value = rw_value_convert(value, prefab->outputs.items[output].type);
    rw_cause cause = {entity->id, instigator, entity->position};
    RW_PUSH(wiring->signals, (rw_signal){prefab->index, output, entity->object, value, cause});
    scene->env->counts.signals++;
    scene->dirty = true;
}

static void answered(void *user, uint64_t tag, rw_peer from, rw_bytes payload) {
    rw_scene *scene = user;
    rw_queue_push(&scene->queue, (rw_arrival){RW_ARRIVAL_DELIVERIES, .payload = payload});
}

static const rw_call_type router_call = {RW_SERVICE_EVENT_ROUTER, .answered = answered};

static void write_signal(const rw_signal *signal, RwBus__Signal *wire, rw_arena *arena) {
    wire->prefab = signal->prefab;
    wire->output = signal->output;
    wire->object = signal->object;
    wire->value = rw_value_to_wire(signal->value, arena);
    wire->cause = rw_wire_new(&rw_bus__cause__descriptor, arena);
    wire->cause->source = signal->cause.source;
    wire->cause->instigator = signal->cause.instigator;
    wire->cause->x = signal->cause.position.x;
    wire->cause->y = signal->cause.position.y;
    wire->cause->z = signal->cause.position.z;
}

void rw_wiring_send(rw_scene *scene) {
    rw_wiring *wiring = &scene->wiring;
    if (wiring->in_flight || !wiring->signals.count)
        return;
    rw_arena *arena = &scene->env->scratch;
    RwBus__EvaluateRequest request = RW_BUS__EVALUATE_REQUEST__INIT;
    request.pack = scene->pack->hash;
    request.kind = scene->kind->index;
    request.room = scene->id;
    request.epoch = scene->epoch;
    request.state = rw_wire_field(rw_buffer_bytes(&wiring->state));
    request.n_signals = RW_MIN(wiring->signals.count, (size_t)SIGNALS_PER_CALL);
    request.signals = rw_wire_array(&rw_bus__signal__descriptor, request.n_signals, arena);
    for (size_t i = 0; i < request.n_signals; i++)
        write_signal(&wiring->signals.items[i], request.signals[i], arena);
    rw_call_def def = {&router_call, &request.base, .affinity = scene->affinity, .user = scene};
    wiring->call = rw_call_start(scene->env->calls, &def);
    wiring->in_flight = wiring->call ? request.n_signals : 0;
}

static int ascending(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void take_if_tagged(const rw_entity *entity, uint32_t tag, rw_ids *found) {
    if (entity->active && rw_prefab_has_tag(entity->prefab, tag))
        RW_PUSH(*found, entity->id);
}

static void find_tagged(rw_scene *scene, const RwBus__Delivery *delivery, const rw_cause *cause,
                        rw_ids *found) {
    rw_world *world = &scene->world;
    uint32_t tag = RW_INDEX_OF(scene->pack->tags, delivery->name);
    if (delivery->address != RW_BUS__ADDRESS__ADDRESS_NEARBY) {
        RW_EACH (entity, world->slots)
            take_if_tagged(*entity, tag, found);
        return;
    }
    rw_slots *near = rw_world_near(world, cause->position, delivery->radius);
    RW_SORT(*near, ascending);
    RW_EACH (slot, *near)
        take_if_tagged(world->slots.items[*slot], tag, found);
}

/* Ids rather than slots, since a delivery may release an entity and reuse its slot. */
static void find_addressed(rw_scene *scene, const RwBus__Delivery *delivery, const rw_cause *cause,
                           rw_ids *found) {
    const rw_world *world = &scene->world;
    found->count = 0;
    if (delivery->address == RW_BUS__ADDRESS__ADDRESS_OBJECT)
        RW_PUSH(*found, world->objects[rw_world_object_named(world, delivery->name)]);
    else if (delivery->address == RW_BUS__ADDRESS__ADDRESS_INSTIGATOR)
        RW_PUSH(*found, cause->instigator);
    else
        find_tagged(scene, delivery, cause, found);
}

static void deliver_all(rw_scene *scene, const RwBus__Delivery *delivery, rw_ids *found,
                        rw_deliver *deliver, void *user) {
    const RwBus__Cause *wire = delivery->cause;
    rw_cause cause = {0};
    if (wire)
        cause = (rw_cause){wire->source, wire->instigator, {wire->x, wire->y, wire->z}};
    rw_value value;
    rw_value_from_wire(delivery->value, &scene->env->scratch, &value);
    find_addressed(scene, delivery, &cause, found);
    RW_EACH (id, *found) {
        const rw_entity *entity = rw_world_find(&scene->world, *id);
        uint32_t input =
            entity ? RW_INDEX_OF(entity->prefab->inputs, delivery->input) : RW_NO_INDEX;
        if (input == RW_NO_INDEX)
            continue;
        rw_type type = entity->prefab->inputs.items[input].type;
        deliver(user, entity, input, rw_value_convert(value, type), &cause);
        scene->env->counts.deliveries++;
    }
}

void rw_wiring_answered(rw_scene *scene, rw_bytes answer, rw_deliver *deliver, void *user) {
    rw_wiring *wiring = &scene->wiring;
    const RwBus__EvaluateAnswer *result =
        rw_wire_decode(&rw_bus__evaluate_answer__descriptor, answer, &scene->env->scratch);
    size_t evaluated = wiring->in_flight;
    wiring->in_flight = 0;
    if (!result)
        return;
    RW_ERASE(wiring->signals, 0, evaluated);
    wiring->state.length = 0;
    rw_buffer_append(&wiring->state, result->state.data, result->state.len);
    scene->dirty = true;
    rw_ids found = {0};
    for (size_t i = 0; i < result->n_deliveries; i++)
        deliver_all(scene, result->deliveries[i], &found, deliver, user);
    RW_FREE(found);
}

void rw_wiring_free(rw_scene *scene) {
    rw_call_cancel(scene->env->calls, &scene->wiring.call);
    rw_buffer_free(&scene->wiring.state);
    RW_FREE(scene->wiring.signals);
}
