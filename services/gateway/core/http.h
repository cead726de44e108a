/* The HTTP routes. To add one, add a row to the table in http.c, or in admin/routes.c. */
#pragma once
#include "core/gateway.h"

/* A larger request gets 413. */
enum {
    RW_HTTP_BODY_BYTES_MAX = 1 << 20,
    RW_HTTP_PACK_BYTES_MAX = 72 << 20, /* a pack's 64 MiB of files, and their names */
};

typedef struct rw_http_request rw_http_request;

/* One "name=value" of a query, decoded. */
typedef struct {
    const char *name, *value;
} rw_http_parameter;

/* It lives until it is answered, even if its client has gone. So a handler may keep it while it
 * waits for Redis or a call, and must answer exactly once, at the latest as the core is destroyed.
 */
struct rw_http_request {
    const char *method;
    const char *path; /* decoded, without the query */
    struct {
        const rw_http_parameter *items;
        size_t count;
    } query;
    const char *authorization, *idempotency_key; /* the headers, or empty */
    rw_bytes body;
    /* Optional, and set before responding: whole lines, each with its CR LF. */
    const char *response_headers;
    /* Copies the body. */
    void (*respond)(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body);
};

/* `gateway` is NULL until Redis has been reached. */
void rw_http_route(rw_gateway *gateway, rw_http_request *request);
/* Before a body of this size is read. False if it has refused the request, in place of routing. */
bool rw_http_admit_body(rw_gateway *gateway, rw_http_request *request, uint64_t bytes);
void rw_http_respond_text(rw_http_request *request, unsigned status, const char *text);
