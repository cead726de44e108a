/* What renewals mean to the process: its core's creation, its peers, and whether Redis is there. */
#include "runtime/health.h"
#include "runtime/process.h"

static const struct {
    const char *name;
    rw_log_level level;
} events[] = {
    [RW_PEER_JOINED] = {"peer_joined", RW_INFO},
    [RW_PEER_DRAINING] = {"peer_draining", RW_INFO},
    [RW_PEER_LEFT] = {"peer_left", RW_INFO},
    [RW_PEER_GAP] = {"peer_gap", RW_WARN},
};

static bool talks_to(const rw_runtime *runtime, const rw_member *member) {
    return member->id != runtime->port.self && runtime->def->peers & 1U << member->service;
}

void rw_membership_announce(rw_runtime *runtime) {
    RwBus__Announce announce = RW_BUS__ANNOUNCE__INIT;
    RwBus__Message message = RW_BUS__MESSAGE__INIT;
    message.body_case = RW_BUS__MESSAGE__BODY_ANNOUNCE;
    message.announce = &announce;
    RW_EACH (member, runtime->members.list)
        if (talks_to(runtime, member))
            rw_bus_send(runtime->bus, member->id, RW_LANE_FLUSH, &message);
}

static void tell(rw_runtime *runtime, const rw_member *member, rw_peer_event event) {
    if (member->id == runtime->port.self)
        return;
    if (talks_to(runtime, member) || event == RW_PEER_GAP)
        RW_LOG_FIELDS(events[event].level, events[event].name, RW_ID("peer", member->id),
                      RW_TEXT("peer_service", rw_service_names[member->service]));
    void *core = rw_runtime_enter(runtime);
    if (core && runtime->def->core->peer)
        runtime->def->core->peer(core, member, event);
}

void rw_membership_gap(void *user, rw_peer peer) {
    rw_runtime *runtime = user;
    tell(runtime, rw_port_member(&runtime->port, peer), RW_PEER_GAP);
}

/* The port and the bus show every change before the core hears of the first. */
static void update_members(rw_runtime *runtime, const rw_renewal *renewal) {
    rw_members *members = &runtime->members;
    bool lapsed =
        rw_members_update(members, runtime->port.self, renewal->holders, renewal->holder_count);
    runtime->port.members = members->list.items;
    runtime->port.member_count = members->list.count;
    bool own_changed = lapsed;
    RW_EACH (change, members->changes) {
        const rw_member *member = &change->holder.member;
        own_changed |= member->id == runtime->port.self;
        if (change->event == RW_PEER_JOINED)
            rw_bus_add_peer(runtime->bus, member->id, member->service, change->holder.address,
                            talks_to(runtime, member));
        else if (change->event == RW_PEER_LEFT)
            rw_bus_remove_peer(runtime->bus, member->id);
    }
    if (lapsed)
        RW_LOG_WARN("lease_lapsed");
    if (own_changed)
        rw_membership_announce(runtime);
    RW_EACH (change, members->changes)
        tell(runtime, &change->holder.member, change->event);
}

/* Both connections must work, so that a core which sees `redis_up` is not refused at once. */
static void update_store(rw_runtime *runtime, const char *failure) {
    runtime->port.store_up = runtime->lease_held && rw_redis_ready(runtime->store);
    const char *address = runtime->settings.redis_text;
    /* Waiting does not mend a wrong password, so an earlier reason must not hide it. */
    bool denied = failure && rw_redis_is_denial(failure);
    if (failure && !(denied ? runtime->denial_logged : runtime->outage_logged)) {
        runtime->outage_logged = true;
        runtime->denial_logged = denied;
        RW_LOG_ERROR("redis_unavailable", RW_TEXT("address", address), RW_TEXT("reason", failure));
    } else if (runtime->port.store_up && runtime->outage_logged) {
        runtime->outage_logged = runtime->denial_logged = false;
        RW_LOG_INFO("redis_available", RW_TEXT("address", address));
    }
}

static void create_core_when_ready(rw_runtime *runtime) {
    if (runtime->core || !runtime->port.store_up || runtime->phase != RW_PHASE_RUNNING)
        return;
    rw_runtime_enter(runtime);
    runtime->core = runtime->def->core->create(&runtime->port, runtime->def->settings);
    RW_LOG_INFO("ready", RW_INT("bus_port", rw_bus_port(runtime->bus)),
                RW_INT("members", runtime->port.member_count));
}

static void touch_health(rw_runtime *runtime) {
    const char *path = runtime->settings.health_file;
    if (!path || rw_health_touch(path) || runtime->health_failure_logged)
        return;
    runtime->health_failure_logged = true;
    RW_LOG_ERROR("health_file_failed", RW_TEXT("path", path), RW_TEXT("reason", strerror(errno)));
}

void rw_membership_renewed(void *user, const rw_renewal *renewal) {
    rw_runtime *runtime = user;
    /* A peer that has left sent its last messages first. They count only while it is a member. */
    if (rw_runtime_enter(runtime))
        rw_bus_receive(runtime->bus, true);
    runtime->lease_held = !renewal->failure;
    update_store(runtime, renewal->failure);
    if (runtime->lease_held) {
        runtime->port.utc_offset_us = renewal->utc_offset_us;
        runtime->port.skipped_us = renewal->skipped_us;
        rw_redis_hurry(runtime->store);
        update_members(runtime, renewal);
        create_core_when_ready(runtime);
        touch_health(runtime);
    }
    rw_bus_release_held(runtime->bus, renewal->asked_us);
    rw_bus_probe(runtime->bus, rw_clock_us()); /* here, since the process is awake anyway */
}

void rw_membership_store_changed(void *user, const char *reason) {
    rw_runtime *runtime = user;
    rw_runtime_enter(runtime);
    update_store(runtime, reason);
    create_core_when_ready(runtime);
}
