/* The admin API: its token, its routes and its requests in progress. See docs/admin.md.
 * To add a route, add a row to the table in routes.c and a handler to handlers.h. */
#pragma once
#include "base/map.h"
#include "call/port.h"
#include "ops/digest.h"

#define RW_ADMIN_PREFIX "/admin/"
#define RW_DEPLOY_PATH RW_ADMIN_PREFIX "v1/deploy"
#define RW_GRAPH_PATH RW_ADMIN_PREFIX "v1/graph"
#define RW_READ_LOG_PATH RW_ADMIN_PREFIX "v1/ops/read"
#define RW_ADMIN_TOKEN_RULE "16 to 256 ASCII characters, with no spaces or control characters"

enum {
    RW_ADMIN_TOKEN_BYTES_MIN = 16,
    RW_ADMIN_TOKEN_BYTES_MAX = 256,
    RW_ADMIN_TASKS_MAX = 64, /* requests in progress; more get 503 */
};

typedef struct rw_gateway rw_gateway;
typedef struct rw_http_request rw_http_request;

typedef struct {
    /* Valid. It is stored if Redis has none. */
    const char *token;
    /* The operator chose it, so it also replaces the one in Redis, once. */
    bool token_chosen;
    bool test_clock;
} rw_admin_settings;

typedef struct {
    char token[RW_ADMIN_TOKEN_BYTES_MAX + 1];
    bool has_token; /* Redis has confirmed it */
    bool syncing;
    int64_t sync_us;
    rw_map tasks; /* rw_task by id */
    rw_digest *digest;
} rw_admin;

bool rw_admin_token_valid(rw_bytes token);

void rw_admin_open(rw_gateway *gateway);
/* Answers every request that is still in progress. */
void rw_admin_close(rw_gateway *gateway);
/* Returns when the next step is needed. */
int64_t rw_admin_step(rw_gateway *gateway);
/* Whether this is the value of an Authorization header that bears the token. */
bool rw_admin_authorized(const rw_admin *admin, const char *authorization);

/* False after refusing a request that lacks the token. `gateway` may be NULL. */
bool rw_admin_admit(rw_gateway *gateway, rw_http_request *request);
/* For any path under RW_ADMIN_PREFIX. `gateway` is NULL until Redis has been reached. */
void rw_admin_route(rw_gateway *gateway, rw_http_request *request);
/* Answers with the API's form of error. `code` is for programs, and never changes. */
void rw_admin_refuse(rw_http_request *request, unsigned status, const char *code,
                     const char *message);
