/* The HTTP routes. To add one, add a row to the table in http.c. */
#pragma once
#include "core/gateway.h"

enum {
    RW_HTTP_BODY_BYTES_MAX = 1 << 20 /* a larger request gets 413 */
};

typedef struct rw_http_request rw_http_request;

/* It lives until it is answered, even if its client has gone. So a handler may keep it while it
 * waits for Redis or a call, and must answer exactly once, at the latest as the core is destroyed.
 */
struct rw_http_request {
    const char *method;
    const char *path;          /* decoded, without the query */
    const char *query;         /* decoded "key=value" pairs joined by "&", or empty */
    const char *authorization; /* the header, or empty */
    rw_bytes body;
    /* Copies the body. */
    void (*respond)(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body);
};

/* `gateway` is NULL until Redis has been reached. */
void rw_http_route(rw_gateway *gateway, rw_http_request *request);
void rw_http_respond_text(rw_http_request *request, unsigned status, const char *text);
