#include "runtime/courier.h"

#include "base/arena.h"
#include "base/assert.h"
#include "base/memory.h"
#include "runtime/http.h"
#include "runtime/process.h"
#include "runtime/signing.h"
#include "store/scripts.h"

#include <inttypes.h>
#include <time.h>

enum {
    POST_TIMEOUT_MS = 15000,
    FIRST_SYNC_MS = 20,
    SYNC_EVERY_MS = 1000,
};

struct rw_courier {
    rw_runtime *runtime;
    rw_http *http;
    uv_timer_t *sync;
    rw_secret secret;
    bool chosen;    /* by the operator, so it replaces the one in Redis, once */
    bool confirmed; /* by Redis. Nothing is signed before that */
    bool syncing, refusal_logged;
};

static void on_synced(void *user, const rw_reply *reply) {
    rw_courier *courier = user;
    courier->syncing = false;
    if (reply->kind != RW_REPLY_TEXT)
        return;
    bool valid = rw_secret_parse(reply->text, &courier->secret);
    if (!valid && !courier->refusal_logged)
        RW_LOG_ERROR("webhook_secret_refused",
                     RW_TEXT("reason", "webhook_secret in rw:secrets must be " RW_SECRET_RULE));
    courier->refusal_logged = !valid;
    courier->confirmed |= valid;
    uv_timer_set_repeat(courier->sync, SYNC_EVERY_MS);
}

/* This follows a secret that another process has set, and puts back one that Redis has lost. */
static void sync_secret(uv_timer_t *timer) {
    rw_courier *courier = timer->data;
    rw_port *port = &courier->runtime->port;
    if (courier->syncing || !port->store_up || !rw_runtime_enter(courier->runtime))
        return;
    const rw_bytes arguments[] = {
        rw_bytes_of_text(courier->secret.text),
        rw_bytes_of_text(courier->chosen && !courier->confirmed ? "replace" : ""),
    };
    courier->syncing = true;
    port->store(port, &rw_script_webhook_secret, arguments, RW_COUNT_OF(arguments), on_synced,
                courier);
}

/* Receivers compare the timestamp with their own clocks, so it is not the port's. */
static rw_post port_post(rw_port *port, const rw_post_def *def) {
    rw_courier *courier = ((rw_runtime *)port)->courier;
    if (!courier->confirmed || !rw_http_has_room(courier->http, def->url))
        return 0;
    int64_t timestamp_s = time(NULL);
    char signature[RW_SIGNATURE_BYTES];
    rw_secret_sign(&courier->secret, def->key, timestamp_s, def->json, signature);
    rw_arena arena = {0};
    const char *const headers[] = {
        rw_arena_format(&arena, "webhook-id: %s", def->key),
        rw_arena_format(&arena, "webhook-timestamp: %" PRId64, timestamp_s),
        rw_arena_format(&arena, "webhook-signature: %s", signature),
        NULL,
    };
    rw_post post = rw_http_post(courier->http, def, headers);
    rw_arena_free(&arena);
    return post;
}

static void port_cancel_post(rw_port *port, rw_post post) {
    rw_http_cancel(((rw_runtime *)port)->courier->http, post);
}

static void wake(void *user) {
    rw_runtime_enter(user);
}

bool rw_courier_open(rw_runtime *runtime, const char *secret) {
    rw_courier courier = {runtime, .secret = rw_secret_generate(), .chosen = secret && *secret};
    if (courier.chosen && !rw_secret_parse(rw_bytes_of_text(secret), &courier.secret)) {
        RW_LOG_ERROR("webhook_secret_refused",
                     RW_TEXT("reason", "--webhook-secret takes " RW_SECRET_RULE));
        return false;
    }
    runtime->courier = RW_NEW(rw_courier);
    courier.http = rw_http_create(&runtime->loop, &(rw_http_def){POST_TIMEOUT_MS, wake, runtime});
    courier.sync = rw_timer_create(&runtime->loop, runtime->courier);
    *runtime->courier = courier;
    uv_timer_start(courier.sync, sync_secret, FIRST_SYNC_MS, FIRST_SYNC_MS);
    runtime->port.post = port_post;
    runtime->port.cancel_post = port_cancel_post;
    return true;
}

void rw_courier_close(rw_runtime *runtime) {
    rw_http_destroy(&runtime->courier->http);
    rw_timer_destroy(&runtime->courier->sync);
    free(runtime->courier);
    runtime->courier = NULL;
}
