/* The record that a process keeps of each of its rooms. */
#include "host/hosted.h"

#include "base/assert.h"
#include "base/memory.h"
#include "host/recorder.h"

/* Callers ask again sooner than this, so an older request is no longer awaited. */
#define PARKED_US_MAX (3 * RW_SECOND)

rw_hosted *rw_hosted_create(rw_host *host, const char *id) {
    rw_hosted *hosted = RW_NEW(rw_hosted);
    hosted->host = host;
    hosted->id = rw_strdup(id);
    rw_dict_put(&host->rooms, id, hosted);
    return hosted;
}

static void unlist(rw_hosted_list *list, const rw_hosted *hosted) {
    RW_EACH (item, *list)
        if (*item == hosted)
            *item = NULL;
}

static void release(rw_hosted *hosted) {
    rw_buffer_free(&hosted->create);
    rw_buffer_free(&hosted->checkpoint);
    rw_dict_free(&hosted->target.accepted);
    rw_arena_free(&hosted->arena);
    free(hosted->id);
    free(hosted);
}

void rw_hosted_drop(rw_hosted *hosted) {
    rw_host *host = hosted->host;
    rw_dict_remove(&host->rooms, hosted->id);
    if (hosted->due_us)
        unlist(&host->due, hosted);
    if (hosted->retry_us)
        unlist(&host->held_up, hosted);
    if (host->on_trial == hosted)
        host->on_trial = NULL;
    host->running -= hosted->room != NULL;
    rw_call_cancel(host->env.calls, &hosted->flush_call);
    rw_recorder_end(hosted);
    rw_room_destroy(&hosted->room);
    rw_reload_end(hosted);
    rw_packs_release(host->packs, &hosted->webhook_pack);
    rw_packs_release(host->packs, &hosted->pack);
    hosted->phase = RW_DROPPED;
    rw_hosted_dispatch_parked(hosted);
    if (!hosted->storing)
        release(hosted);
}

void rw_hosted_store(rw_hosted *hosted, const rw_script *script, const rw_bytes *arguments,
                     size_t count, rw_store_done *done) {
    rw_port *port = hosted->host->env.port;
    RW_ASSERT(!hosted->storing);
    hosted->storing = true;
    port->store(port, script, arguments, count, done, hosted);
}

bool rw_hosted_stored(rw_hosted *hosted) {
    hosted->storing = false;
    if (hosted->phase != RW_DROPPED)
        return true;
    release(hosted);
    return false;
}

void rw_hosted_retry(rw_hosted *hosted, int64_t delay_us) {
    if (!hosted->retry_us)
        RW_PUSH(hosted->host->held_up, hosted);
    hosted->retry_us = hosted->host->env.port->now_us + delay_us;
}

void rw_hosted_answer_parked(rw_hosted *hosted, rw_peer owner, rw_refusal refusal) {
    RW_EACH (parked, hosted->parked) {
        if (owner)
            rw_host_redirect(hosted->host, parked->peer, parked->key, owner);
        else
            rw_room_answer(hosted->host->env.port, parked->peer, parked->key, 0, refusal);
        rw_buffer_free(&parked->payload);
    }
    RW_FREE(hosted->parked);
}

void rw_hosted_dispatch_parked(rw_hosted *hosted) {
    rw_host *host = hosted->host;
    RW_EACH (parked, hosted->parked) {
        if (!host->stopping && host->env.port->now_us - parked->arrived_us < PARKED_US_MAX)
            rw_host_request(host, parked->peer, parked->key, rw_buffer_bytes(&parked->payload));
        rw_buffer_free(&parked->payload);
    }
    RW_FREE(hosted->parked);
}
