/* The HTTP routes. To add one, add a row to the table in http.c, or in admin/routes.c. */
#pragma once
#include "core/gateway.h"

/* A larger request gets 413. */
enum {
    RW_HTTP_BODY_BYTES_MAX = 1 << 20,
    RW_HTTP_GRAPH_BYTES_MAX = 16 << 20,
    RW_HTTP_LOG_BYTES_MAX = 16 << 20,
    RW_HTTP_PACK_BYTES_MAX = 72 << 20, /* a pack's 64 MiB of files, and their names */
};

/* Opened in a browser, such a response runs nothing, fetches nothing, and has no origin. */
#define RW_HTTP_INERT_POLICY "default-src 'none'; style-src 'unsafe-inline'; sandbox"

typedef struct rw_http_request rw_http_request;
typedef struct rw_http_file rw_http_file;

/* A body that is read piece by piece, as the client takes it. It may outlive the core. */
struct rw_http_file {
    const char *content_type, *cache_control;
    const char *policy, *tag; /* Content-Security-Policy, and ETag with its quotes */
    uint64_t length;
    /* False if the bytes are no longer there, which ends the connection. */
    bool (*read)(rw_http_file *file, uint64_t offset, uint8_t *out, size_t length);
    void (*close)(rw_http_file *file);
};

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
    rw_arena *arena; /* lasts until the answer has been sent */
    /* Optional, and set before responding: whole lines, each with its CR LF. */
    const char *response_headers;
    /* Copies the body. */
    void (*respond)(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body);
    /* Answers with 200, or with 304 if the client has it already. Closes it in the end. */
    void (*send_file)(rw_http_request *request, rw_http_file *file);
};

/* `gateway` is NULL until Redis has been reached. */
void rw_http_route(rw_gateway *gateway, rw_http_request *request);
/* Only the admin token has a body kept in memory. Any other request is routed without its own. */
bool rw_http_reads_body(const rw_gateway *gateway, const rw_http_request *request);
/* Before a body of this size is read. False if it has refused the request, in place of routing. */
bool rw_http_admit_body(rw_http_request *request, uint64_t bytes);
/* For a body that is sent in chunks. */
void rw_http_refuse_unsized_body(rw_http_request *request);
/* Whether /readyz would answer 200. */
bool rw_http_ready(const rw_gateway *gateway);
void rw_http_respond_text(rw_http_request *request, unsigned status, const char *text);
/* False after refusing any method but GET and HEAD. */
bool rw_http_require_get(rw_http_request *request);
