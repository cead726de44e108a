#include "admin/admin.h"

#include "admin/task.h"
#include "base/assert.h"
#include "base/log.h"
#include "store/scripts.h"

#include <sodium.h>
#include <stdio.h>
#include <strings.h>

#define SYNC_EVERY_US RW_SECOND

bool rw_admin_token_valid(rw_bytes token) {
    for (size_t i = 0; i < token.length; i++)
        if (token.data[i] <= ' ' || token.data[i] > '~')
            return false;
    return token.length >= RW_ADMIN_TOKEN_BYTES_MIN && token.length <= RW_ADMIN_TOKEN_BYTES_MAX;
}

void rw_admin_open(rw_gateway *gateway) {
    const rw_admin_settings *settings = &gateway->settings->admin;
    gateway->admin.digest = rw_digest_create_live();
    snprintf(gateway->admin.token, sizeof gateway->admin.token, "%s", settings->token);
    RW_LOG_INFO("admin_api", RW_TEXT("path", RW_ADMIN_PREFIX "v1/"),
                RW_TEXT("hint", "the API and the pages /console/ops/ and /console/wiring/ ask for "
                                "the admin token. `roomwire admin-token` prints it; under Compose, "
                                "`docker compose exec gateway roomwire admin-token`"));
    if (settings->test_clock)
        RW_LOG_WARN("test_clock_on",
                    RW_TEXT("hint", "the admin API can move every room's time on, and that cannot "
                                    "be undone: do not use --test-clock in production"));
}

void rw_admin_close(rw_gateway *gateway) {
    rw_task *task;
    while ((task = rw_map_next(&gateway->admin.tasks, &(size_t){0})))
        rw_task_fail(task, 503, "unavailable",
                     "this gateway is stopping; an order may or may not have taken effect");
    rw_map_free(&gateway->admin.tasks);
    rw_digest_destroy(&gateway->admin.digest);
}

/* Digests are compared, so that the time taken does not show the token's length either. */
bool rw_admin_authorized(const rw_admin *admin, const char *authorization) {
    static const char scheme[] = "Bearer ";
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return false;
    const char *given = authorization + strlen(scheme);
    const char *const tokens[] = {given + strspn(given, " "), admin->token};
    uint8_t digests[2][crypto_generichash_BYTES];
    for (size_t i = 0; i < 2; i++)
        crypto_generichash(digests[i], sizeof digests[i], (const uint8_t *)tokens[i],
                           strlen(tokens[i]), NULL, 0);
    return sodium_memcmp(digests[0], digests[1], sizeof digests[0]) == 0;
}

static void on_synced(void *user, const rw_reply *reply) {
    rw_admin *admin = user;
    admin->syncing = false;
    if (reply->kind != RW_REPLY_TEXT)
        return;
    if (!rw_admin_token_valid(reply->text)) {
        RW_LOG_ERROR("admin_token_refused",
                     RW_TEXT("reason", "admin_token in rw:secrets must be " RW_ADMIN_TOKEN_RULE));
        return;
    }
    memcpy(admin->token, reply->text.data, reply->text.length + 1);
    admin->has_token = true;
}

/* This follows a token that another gateway has set, and puts back one that Redis has lost. */
static void sync_token(rw_gateway *gateway) {
    rw_admin *admin = &gateway->admin;
    rw_port *port = gateway->port;
    admin->sync_us = port->now_us + SYNC_EVERY_US;
    if (admin->syncing || !port->store_up)
        return;
    bool replace = gateway->settings->admin.token_chosen && !admin->has_token;
    const rw_bytes arguments[] = {rw_bytes_of_text(admin->token),
                                  rw_bytes_of_text(replace ? "replace" : "")};
    admin->syncing = true;
    port->store(port, &rw_script_admin_token, arguments, RW_COUNT_OF(arguments), on_synced, admin);
}

/* NULL if there is none. */
static rw_task *first_to_resume(const rw_admin *admin) {
    rw_task *first = NULL;
    rw_task *task;
    for (size_t at = 0; (task = rw_map_next(&admin->tasks, &at));)
        if (task->resume && (!first || task->resume_us < first->resume_us))
            first = task;
    return first;
}

int64_t rw_admin_step(rw_gateway *gateway) {
    rw_admin *admin = &gateway->admin;
    if (gateway->port->now_us >= admin->sync_us)
        sync_token(gateway);
    rw_task *task;
    while ((task = first_to_resume(admin)) && task->resume_us <= gateway->port->now_us) {
        rw_task_handler *resume = task->resume;
        task->resume = NULL;
        resume(task);
    }
    return task ? RW_MIN(task->resume_us, admin->sync_us) : admin->sync_us;
}
