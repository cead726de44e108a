#include "rig.h"

#include "base/assert.h"
#include "client.h"
#include "pack/evaluate.h"
#include "pack/fixture.h"
#include "wire/wire.h"

rig_state rig;

static void start_process(int64_t now_us, int64_t utc_us, int64_t skipped_us) {
    static const rw_host_settings settings;
    rig.fake = fake_port_create(RW_SERVICE_ROOM);
    rig.fake->port.now_us = now_us;
    rig.fake->port.utc_offset_us = utc_us - now_us;
    rig.fake->port.skipped_us = skipped_us;
    for (rw_service service = RW_SERVICE_TIMER; service < RW_SERVICE_COUNT; service++)
        fake_port_join(rig.fake, PEER_OF(service), service);
    rig.host = rw_room_core.create(&rig.fake->port, &settings);
}

static void kill_process(void) {
    fake_port_fail_all(rig.fake);
    rw_room_core.destroy(rig.host);
    fake_port_destroy(&rig.fake);
    RW_EACH (call, rig.calls)
        rw_buffer_free(&call->payload);
    RW_FREE(rig.calls);
}

void rig_start(const char *game, const char *graph) {
    rig_start_bundle(bundle_of(game, graph));
}

void rig_start_bundle(rw_bytes bundle) {
    const char *report = NULL;
    rig = (rig_state){.bundle = bundle, .evaluator = rw_evaluator_create()};
    rig.pack = try_load(rig.bundle, &report);
    ck_assert_msg(rig.pack, "%s", report);
    start_process(1000 * RW_SECOND, 1800000000 * RW_SECOND, 0);
}

void rig_stop(void) {
    kill_process();
    clients_free();
    rw_evaluator_destroy(&rig.evaluator);
    RW_FREE(rig.earlier);
    rw_buffer_free(&rig.redis.spec);
    rw_buffer_free(&rig.redis.checkpoint);
}

void rig_restart(int64_t gap_ms) {
    rw_port old = rig.fake->port;
    kill_process();
    rig.redis.orphaned = rig.redis.exists && !rig.redis.asleep && !rig.redis.quarantined;
    rig.draining = rig.drained = false;
    start_process(77 * RW_SECOND, rw_port_utc_us(&old) + gap_ms * RW_MS, old.skipped_us);
}

void rig_send(rw_peer from, const RwBus__Message *message) {
    rw_sender sender = {from, (rw_service)(from - 1), rig.fake->port.now_us};
    rw_room_core.message(rig.host, &sender, message);
}

void rig_wake(void) {
    RwBus__Wake wake = RW_BUS__WAKE__INIT;
    wake.room = RIG_ROOM;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_WAKE;
    message.wake = &wake;
    rig_send(PEER_OF(RW_SERVICE_TIMER), &message);
}

static void forget_call(uint64_t key) {
    for (size_t i = 0; i < rig.calls.count; i++) {
        if (rig.calls.items[i].key == key) {
            rw_buffer_free(&rig.calls.items[i].payload);
            RW_ERASE(rig.calls, i, 1);
            return;
        }
    }
}

static void take_call(rw_service service, const RwBus__Request *request) {
    rig_call call = {service, request->key};
    forget_call(call.key);
    rw_buffer_append(&call.payload, request->payload.data, request->payload.len);
    if (service == RW_SERVICE_TIMER) {
        const RwBus__TimerRequest *timer = rw_wire_decode(
            &rw_bus__timer_request__descriptor, rw_buffer_bytes(&call.payload), &rig.fake->arena);
        call.due_us = timer->due_us;
        call.period_us = timer->period_us;
    }
    RW_PUSH(rig.calls, call);
}

static void deliver(const fake_sent *sent) {
    const RwBus__Message *message = sent->message;
    if (message->body_case == RW_BUS__MESSAGE__BODY_REQUEST)
        take_call((rw_service)(sent->to - 1), message->request);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_CANCEL)
        forget_call(message->cancel->key);
    else if (message->body_case == RW_BUS__MESSAGE__BODY_GONE)
        rig.gone++;
    else if (sent->to == PEER_OF(RW_SERVICE_ROOM) && rig.answered)
        rig.answered(message->answer);
    else if (sent->to == GATEWAY)
        clients_take(message);
}

static rw_bytes grant(rw_bytes payload, rw_arena *arena) {
    const RwBus__PoolRequest *request =
        rw_wire_decode(&rw_bus__pool_request__descriptor, payload, arena);
    RwBus__PoolAnswer answer = RW_BUS__POOL_ANSWER__INIT;
    bool capped = rig.game_quota && request->total > rig.game_quota;
    answer.granted = capped ? rig.game_quota : request->total;
    answer.granted = RW_MAX(answer.granted, RW_MIN(rig.usual_peak, request->prewarm_max));
    answer.scarce = capped || rig.scarce;
    return rw_wire_encode(&answer.base, arena);
}

static rw_bytes make_chunk(rw_bytes payload, rw_arena *arena) {
    const RwBus__ChunkRequest *request =
        rw_wire_decode(&rw_bus__chunk_request__descriptor, payload, arena);
    RwBus__ChunkAnswer answer = RW_BUS__CHUNK_ANSWER__INIT;
    answer.data = rw_wire_field(
        rw_bytes_of_text(rw_arena_format(arena, "%d,%d", (int)request->x, (int)request->z)));
    if (rig.chunk_bytes)
        answer.data =
            (ProtobufCBinaryData){rig.chunk_bytes, rw_arena_alloc(arena, rig.chunk_bytes, 1)};
    return rw_wire_encode(&answer.base, arena);
}

static rw_bytes route(rw_bytes payload, rw_arena *arena) {
    const RwBus__EvaluateRequest *request =
        rw_wire_decode(&rw_bus__evaluate_request__descriptor, payload, arena);
    const rw_pack *pack = rig.pack;
    RW_EACH (version, rig.earlier)
        if (strcmp(version->pack->hash, request->pack) == 0)
            pack = version->pack;
    rw_evaluation result = rw_evaluate(rig.evaluator, pack, request, arena);
    ck_assert_msg(!result.fault, "%s", result.fault);
    rig.evaluations++;
    return rw_wire_encode(&result.answer.base, arena);
}

static rw_bytes (*const servers[RW_SERVICE_COUNT])(rw_bytes payload, rw_arena *arena) = {
    [RW_SERVICE_SPAWN_POOL] = grant,
    [RW_SERVICE_TERRAIN_GEN] = make_chunk,
    [RW_SERVICE_EVENT_ROUTER] = route,
};

static bool answer_one_call(void) {
    int64_t now_us = rig.fake->port.now_us;
    RW_EACH (call, rig.calls) {
        rw_service service = call->service;
        if (rig.silent[service] || call->due_us > now_us)
            continue;
        RwBus__Answer answer = RW_BUS__ANSWER__INIT;
        answer.key = call->key;
        answer.repeats = call->period_us != 0;
        if (servers[service])
            answer.payload =
                rw_wire_field(servers[service](rw_buffer_bytes(&call->payload), &rig.fake->arena));
        if (answer.repeats)
            call->due_us += ((now_us - call->due_us) / call->period_us + 1) * call->period_us;
        else
            forget_call(call->key);
        RwBus__Message message = RW_BUS__MESSAGE__INIT;
        message.body_case = RW_BUS__MESSAGE__BODY_ANSWER;
        message.answer = &answer;
        rig_send(PEER_OF(service), &message);
        return true;
    }
    return false;
}

static void settle(void) {
    for (bool busy = true; busy;) {
        busy = rig_serve_redis();
        while (answer_one_call())
            busy = true;
        if (rig.draining)
            rig.drained = rw_room_core.drain(rig.host);
        rw_room_core.step(rig.host);
        busy |= rig.fake->sent.count > 0;
        RW_EACH (sent, rig.fake->sent)
            deliver(sent);
        rig.fake->sent.count = 0;
    }
    if (!rig.fake->stored.count)
        rw_arena_reset(&rig.fake->arena);
}

void rig_stall(int64_t ms) {
    rig.fake->port.now_us += ms * RW_MS;
}

void rig_run(int64_t ms) {
    for (; ms > 0; ms--) {
        rig_stall(1);
        settle();
    }
}

static int64_t last_flush_us(void) {
    const rw_hosted *hosted = rig_hosted();
    return hosted && hosted->room && hosted->room->sync.baseline.tick ? hosted->flushed_us : 0;
}

void rig_flush(int count) {
    for (int waited_ms = 0; count > 0; waited_ms++) {
        int64_t before_us = last_flush_us();
        rig_run(1);
        count -= last_flush_us() > before_us;
        if (waited_ms == 60000)
            ck_abort_msg("the room does not flush");
    }
}

size_t rig_calls_to(rw_service service) {
    size_t count = 0;
    RW_EACH (call, rig.calls)
        count += call->service == service;
    return count;
}

rw_hosted *rig_hosted(void) {
    return rw_dict_get(&rig.host->rooms, RIG_ROOM);
}

rw_scene *rig_scene(void) {
    const rw_hosted *hosted = rig_hosted();
    if (!hosted || !hosted->room)
        ck_abort_msg("the room is not here");
    return &hosted->room->scene;
}

const rw_prefab *rig_prefab(const char *name) {
    const rw_pack *pack = rig_scene()->pack;
    uint32_t index = RW_INDEX_OF(pack->prefabs, name);
    ck_assert_uint_ne(index, RW_NO_INDEX);
    return &pack->prefabs.items[index];
}

const rw_entity *rig_object(const char *name) {
    const rw_world *world = &rig_scene()->world;
    const rw_entity *entity = rw_world_object(world, rw_world_object_named(world, name));
    ck_assert_ptr_nonnull(entity);
    return entity;
}

rw_value rig_value(const rw_entity *entity, const char *property) {
    uint32_t index = RW_INDEX_OF(entity->prefab->properties, property);
    ck_assert_uint_ne(index, RW_NO_INDEX);
    return entity->values[index];
}
