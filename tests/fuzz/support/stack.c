#include "support/stack.h"

#include "core/gateway.h"
#include "host/host.h"
#include "router.h"
#include "spawn_pool.h"
#include "support/fuzz.h"
#include "timer.h"
#include "worker.h"

/* Every turn takes time, so that two cores which keep answering each other cannot hang a run. */
#define TURN_US RW_MS

typedef struct {
    fake_port *fake;
    void *core;
    size_t posts_ended;
    int64_t next_us;
} process;

static const rw_core_type *const types[RW_SERVICE_COUNT] = {
    [RW_SERVICE_ROOM] = &rw_room_core,
    [RW_SERVICE_TIMER] = &rw_timer_core,
    [RW_SERVICE_SPAWN_POOL] = &rw_spawn_pool_core,
    [RW_SERVICE_TERRAIN_GEN] = &rw_worker_core,
    [RW_SERVICE_EVENT_ROUTER] = &rw_router_core,
    [RW_SERVICE_GATEWAY] = &rw_gateway_core,
};
static const void *const settings[RW_SERVICE_COUNT] = {
    [RW_SERVICE_ROOM] = &(const rw_host_settings){.recordings_mib = 1, .recordings_hours = 1},
    [RW_SERVICE_GATEWAY] = &(const rw_gateway_settings){.admin.token = "the-fuzzers-admin-token",
                                                        .allow_guests = true,
                                                        .connections_max = 100},
};

const RwBus__Message *(*stack_intercept)(rw_service from, rw_service to,
                                         const RwBus__Message *message);

static process processes[RW_SERVICE_COUNT];
static rw_peer ids[RW_SERVICE_COUNT];
static int64_t now_us;

static void launch(rw_service service) {
    fake_port *fake = fake_port_create(service);
    fake_port_leave(fake, fake->port.self);
    fake->port.self = ids[service];
    fake->port.now_us = now_us;
    for (rw_service other = 0; other < RW_SERVICE_COUNT; other++)
        fake_port_join(fake, ids[other], other);
    processes[service] = (process){fake, types[service]->create(&fake->port, settings[service])};
}

static void end(rw_service service) {
    process *ended = &processes[service];
    fake_port_fail_all(ended->fake);
    types[service]->summary(ended->core);
    types[service]->destroy(ended->core);
    fake_port_destroy(&ended->fake);
}

void stack_start(void) {
    now_us = 1000 * RW_SECOND;
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        ids[service] = service + 1;
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        launch(service);
    stack_run(5);
}

void stack_stop(void) {
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        end(service);
    store_reset();
}

rw_gateway *stack_gateway(void) {
    processes[RW_SERVICE_GATEWAY].next_us = 0;
    return processes[RW_SERVICE_GATEWAY].core;
}

void stack_deliver(rw_service from, rw_service to, const RwBus__Message *message) {
    types[to]->message(processes[to].core, &(rw_sender){ids[from], from, now_us}, message);
    processes[to].next_us = 0;
}

static void send_all(rw_service from) {
    fake_port *fake = processes[from].fake;
    for (size_t i = 0; i < fake->sent.count; i++) {
        fake_sent sent = fake->sent.items[i];
        rw_service to = (rw_service)((sent.to - 1) % RW_SERVICE_COUNT);
        if (sent.to == ids[to])
            stack_deliver(from, to,
                          stack_intercept ? stack_intercept(from, to, sent.message) : sent.message);
    }
    fake->sent.count = 0;
}

static void turn(rw_service service) {
    process *self = &processes[service];
    fake_port *fake = self->fake;
    for (size_t count = fake->stored.count; count; count--)
        store_serve(fake);
    /* Every other webhook is refused. */
    for (size_t count = fake->posts.count; self->posts_ended < count; self->posts_ended++)
        if (!fake->posts.items[self->posts_ended].ended)
            fake_port_end_post(fake, self->posts_ended, self->posts_ended % 2 ? 200 : 503);
    self->next_us = types[service]->step(self->core);
    send_all(service);
    if (fake->stored.count || self->posts_ended < fake->posts.count)
        self->next_us = 0;
    else
        rw_arena_reset(&fake->arena);
}

static void set_time(int64_t to_us) {
    now_us = to_us;
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        processes[service].fake->port.now_us = now_us;
}

void stack_stall(int64_t ms) {
    set_time(now_us + ms * RW_MS);
}

void stack_run(int64_t ms) {
    for (int64_t end_us = now_us + ms * RW_MS; now_us < end_us;) {
        for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
            if (processes[service].next_us <= now_us)
                turn(service);
        int64_t next_us = end_us;
        for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
            next_us = RW_MIN(next_us, processes[service].next_us);
        set_time(RW_MAX(next_us, now_us + TURN_US));
    }
}

static void tell(rw_service service, rw_member about, rw_peer_event event) {
    if (types[service]->peer)
        types[service]->peer(processes[service].core, &about, event);
    processes[service].next_us = 0;
}

void stack_gap(rw_service service) {
    for (rw_service other = 0; other < RW_SERVICE_COUNT; other++)
        if (other != service)
            tell(other, (rw_member){ids[service], service}, RW_PEER_GAP);
}

static void drain(rw_service service) {
    process *self = &processes[service];
    for (int turns = 0; turns < 20 && types[service]->drain && !types[service]->drain(self->core);
         turns++) {
        self->next_us = 0;
        stack_run(5);
    }
}

void stack_replace(rw_service service, bool drained) {
    if (drained)
        drain(service);
    end(service);
    rw_peer old = ids[service];
    ids[service] += RW_SERVICE_COUNT;
    if (service == RW_SERVICE_ROOM)
        store_orphan_rooms();
    launch(service);
    for (rw_service other = 0; other < RW_SERVICE_COUNT; other++) {
        if (other == service)
            continue;
        fake_port *fake = processes[other].fake;
        tell(other, fake_port_leave(fake, old), RW_PEER_LEFT);
        tell(other, fake_port_join(fake, ids[service], service), RW_PEER_JOINED);
    }
}
