/* Starts and ends processes as each service's main.c would, and shows the game what their cores do.
 */
#include "engine/node.h"

#include "base/assert.h"
#include "engine/clients.h"
#include "engine/network.h"
#include "host/host.h"
#include "router.h"
#include "runtime/courier.h"
#include "runtime/process.h"
#include "spawn_pool.h"
#include "timer.h"
#include "worker.h"

#define WEBHOOK_SECRET "whsec_c2ltdWxhdGVkIHNlY3JldCBvZiAzMiBieXRlcyEhISE="

typedef struct {
    sim_node node;
    rw_service_def def;
    rw_core_type observed; /* the service's own core, but for the functions below */
    const rw_core_type *core;
    bool (*send)(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message);
} service_node;

sim_node *sim_current;
static RW_VEC(sim_node *) nodes;

sim_process *sim_process_at(size_t index) {
    return index < nodes.count ? &nodes.items[index]->process : NULL;
}

sim_process *sim_process_find(rw_peer id) {
    RW_EACH (node, nodes)
        if ((*node)->process.id == id)
            return &(*node)->process;
    return NULL;
}

static service_node *current(void) {
    return (service_node *)sim_current;
}

static const char *name_of(rw_peer id) {
    const sim_process *process = sim_process_find(id);
    return process ? process->name : "nobody";
}

static const char *kind_of(const RwBus__Message *message) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&rw_bus__message__descriptor, message->body_case);
    return field ? field->name : "nothing";
}

static bool observe_send(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message) {
    sim_process *process = &sim_current->process;
    if (sim_current->muted || !current()->send(port, to, lane, message))
        return false;
    if (sim_tracing())
        sim_trace("%s sends %s to %s", process->name, kind_of(message), name_of(to));
    if (sim_game.sent)
        sim_game.sent(process, to, lane, message);
    return true;
}

static void *observe_create(rw_port *port, const void *settings) {
    sim_current->process.port = port;
    return sim_current->process.core = current()->core->create(port, settings);
}

static void observe_destroy(void *core) {
    sim_current->process.core = NULL;
    current()->core->destroy(core);
    sim_current->process.port = NULL;
}

static void observe_message(void *core, const rw_sender *from, const RwBus__Message *message) {
    sim_process *process = &sim_current->process;
    if (sim_tracing())
        sim_trace("%s gets %s from %s", process->name, kind_of(message), name_of(from->peer));
    if (sim_game.delivering)
        sim_game.delivering(process, from, message);
    current()->core->message(core, from, message);
}

static int64_t observe_step(void *core) {
    int64_t due_us = current()->core->step(core);
    if (sim_game.stepped)
        sim_game.stepped(&sim_current->process);
    return due_us;
}

static bool open_courier(rw_runtime *runtime, void *settings) {
    return rw_courier_open(runtime, WEBHOOK_SECRET);
}

static void close_courier(rw_runtime *runtime, void *settings) {
    rw_courier_close(runtime);
}

static void close_gateway(rw_runtime *runtime, void *settings) {
    sim_clients_lose_gateway(sim_current);
}

static rw_service_def define(sim_node *node) {
    rw_service_def def = {node->process.service, .peers = 1U << RW_SERVICE_ROOM};
    switch (def.service) {
    case RW_SERVICE_ROOM:
        def.core = &rw_room_core;
        def.peers = (1U << RW_SERVICE_COUNT) - 1;
        def.frontend = (rw_frontend){open_courier, close_courier};
        def.settings = SIM_KEEP(rw_host_settings);
        uv_random(NULL, NULL, ((rw_host_settings *)def.settings)->invite_seed, RW_INVITE_SEED_BYTES,
                  0, NULL);
        break;
    case RW_SERVICE_TIMER:
        def.core = &rw_timer_core;
        def.peers |= 1U << RW_SERVICE_GATEWAY;
        break;
    case RW_SERVICE_SPAWN_POOL:
        def.core = &rw_spawn_pool_core;
        break;
    case RW_SERVICE_TERRAIN_GEN:
        def.core = &rw_worker_core;
        break;
    case RW_SERVICE_EVENT_ROUTER:
        def.core = &rw_router_core;
        break;
    default:
        def.settings = sim_gateway_settings(node, &def.core);
        def.frontend.close = close_gateway;
    }
    return def;
}

void sim_node_enter(sim_node *node) {
    RW_ASSERT(!sim_current);
    sim_current = node;
    sim_journal_enter(node);
}

static void end(sim_node *node) {
    rw_runtime_close(node->runtime, RW_EXIT_OK);
    node->runtime = NULL;
    node->process.ended = true;
    node->process.frozen = false;
    sim_current = NULL;
    sim_bus_lose(node);
    if (sim_game.ended)
        sim_game.ended(&node->process);
}

void sim_node_leave(sim_node *node) {
    if (!node->loop_stopped) {
        sim_current = NULL;
        return;
    }
    sim_trace("%s exits", node->process.name);
    end(node);
}

sim_node *sim_node_start(rw_service service) {
    static unsigned started[RW_SERVICE_COUNT];
    service_node *self = SIM_KEEP(service_node);
    sim_node *node = &self->node;
    *node = (sim_node){.process.service = service,
                       .index = nodes.count,
                       .clock_offset_us = sim_between(RW_SECOND, 100000 * RW_SECOND),
                       .wake_us = RW_NEVER};
    snprintf(node->process.name, sizeof node->process.name, "%s-%u", rw_service_names[service],
             ++started[service]);
    RW_PUSH(nodes, node);

    self->def = define(node);
    self->core = self->def.core;
    self->observed = *self->core;
    self->observed.create = observe_create;
    self->observed.destroy = observe_destroy;
    self->observed.message = observe_message;
    self->observed.step = observe_step;
    self->def.core = &self->observed;
    const rw_runtime_settings settings = {
        .redis_text = "simulated",
        .bind_ip = "simulated",
        .summary_ms = 5000,
        .max_load_percent = service == RW_SERVICE_ROOM || service == RW_SERVICE_GATEWAY ? 85 : 0};

    sim_node_enter(node);
    node->runtime = rw_runtime_open(&self->def, &settings);
    RW_ASSERT(node->runtime);
    node->process.id = node->runtime->port.self;
    self->send = node->runtime->port.send;
    node->runtime->port.send = observe_send;
    sim_node_leave(node);
    sim_trace("%s starts as %s", node->process.name,
              rw_peer_format(node->process.id, (char[RW_PEER_TEXT_BYTES]){0}));
    sim_loop_wake(node);
    return node;
}

/* Its memory is freed as at an orderly exit, so that leaks can be looked for. */
void sim_node_kill(sim_node *node) {
    rw_runtime *runtime = node->runtime;
    node->muted = true;
    sim_node_enter(node);
    if (runtime->store) {
        rw_redis_destroy(&runtime->store);
        void *core = runtime->core;
        runtime->core = NULL;
        if (core)
            runtime->def->core->destroy(core);
        if (runtime->def->frontend.close)
            runtime->def->frontend.close(runtime, runtime->def->settings);
    }
    end(node);
}

void sim_node_stop(sim_node *node) {
    node->process.stopping = true;
    sim_loop_signal(node);
}

void sim_node_freeze(sim_node *node, bool frozen) {
    node->process.frozen = frozen && !node->process.ended;
    sim_loop_wake(node);
}

/* runtime/usage.h. Simulated work takes no time, so load is only ever a fault. */

rw_thread_usage rw_usage_of_thread(void) {
    sim_node *node = sim_current;
    node->ran_us += node->overloaded ? sim_now_us() - node->ran_until_us : 0;
    node->ran_until_us = sim_now_us();
    return (rw_thread_usage){node->ran_us};
}

int64_t rw_usage_idle_us(void) {
    return 0;
}
