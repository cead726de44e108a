#include "core/http.h"

#include "admin/ops.h"
#include "base/assert.h"
#include "base/text.h"

#define BODY_RULE "a body may have at most 1 MiB"
#define LENGTH_RULE "a body needs a Content-Length, and cannot be sent in chunks"
#define GRAPH_RULE "a graph may take at most 16 MiB as JSON"

void rw_http_respond_text(rw_http_request *request, unsigned status, const char *text) {
    request->respond(request, status, "text/plain; charset=utf-8", rw_bytes_of_text(text));
}

bool rw_http_require_get(rw_http_request *request) {
    if (strcmp(request->method, "GET") == 0)
        return true;
    request->response_headers = "Allow: GET, HEAD\r\n";
    rw_http_respond_text(request, 405, "this address takes only GET and HEAD\n");
    return false;
}

static void get_health(rw_gateway *gateway, rw_http_request *request) {
    rw_http_respond_text(request, 200, "ok\n");
}

static bool is_needed(const rw_gateway *gateway, rw_service service) {
    if (service != RW_SERVICE_TERRAIN_GEN)
        return service != RW_SERVICE_GATEWAY;
    const rw_game *game;
    for (rw_dict cursor = gateway->catalog.games; (game = rw_dict_next(&cursor));)
        if (game->pack && game->pack->terrain)
            return true;
    return false;
}

static void name_what_is_missing(const rw_gateway *gateway, rw_buffer *names) {
    if (!gateway->port->store_up)
        rw_buffer_format(names, " redis");
    if (!rw_catalog_ready(&gateway->catalog) || !rw_dict_count(&gateway->catalog.games))
        rw_buffer_format(names, " packs");
    for (rw_service service = 0; service < RW_SERVICE_COUNT; service++)
        if (is_needed(gateway, service) && !rw_port_pick(gateway->port, service, 0))
            rw_buffer_format(names, " %s", rw_service_names[service]);
}

bool rw_http_ready(const rw_gateway *gateway) {
    rw_buffer names = {0};
    name_what_is_missing(gateway, &names);
    bool ready = !names.length && !gateway->draining;
    rw_buffer_free(&names);
    return ready;
}

static void get_readiness(rw_gateway *gateway, rw_http_request *request) {
    if (gateway->draining) {
        rw_http_respond_text(request, 503, "draining\n");
        return;
    }
    rw_buffer names = {0};
    name_what_is_missing(gateway, &names);
    if (names.length)
        rw_http_respond_text(request, 503,
                             rw_arena_format(&gateway->scratch, "missing:%s\n", names.data));
    else
        rw_http_respond_text(request, 200, "ready\n");
    rw_buffer_free(&names);
}

static const struct {
    const char *method, *path;
    void (*handle)(rw_gateway *gateway, rw_http_request *request);
    bool without_core; /* the handler takes a NULL gateway */
} routes[] = {
    {"GET", "/healthz", get_health, true},
    {"GET", "/readyz", get_readiness, false},
    {"GET", "/metrics", rw_ops_metrics, true},
};

static bool is_admin(const rw_http_request *request) {
    return rw_text_starts(request->path, RW_ADMIN_PREFIX);
}

typedef struct {
    const char *path, *rule;
    uint64_t bytes_max;
} body_limit;

static const body_limit large_bodies[] = {
    {RW_DEPLOY_PATH, "a pack may have at most 64 MiB of files", RW_HTTP_PACK_BYTES_MAX},
    {RW_READ_LOG_PATH, "a saved log may have at most 16 MiB; `roomwire top` reads any size",
     RW_HTTP_LOG_BYTES_MAX},
    {RW_GRAPH_PATH, GRAPH_RULE, RW_HTTP_GRAPH_BYTES_MAX},
    {RW_GRAPH_PATH "/check", GRAPH_RULE, RW_HTTP_GRAPH_BYTES_MAX},
};

bool rw_http_reads_body(const rw_gateway *gateway, const rw_http_request *request) {
    return is_admin(request) && gateway && gateway->admin.has_token &&
           rw_admin_authorized(&gateway->admin, request->authorization);
}

bool rw_http_admit_body(rw_http_request *request, uint64_t bytes) {
    body_limit limit = {.rule = BODY_RULE, .bytes_max = RW_HTTP_BODY_BYTES_MAX};
    for (size_t i = 0; i < RW_COUNT_OF(large_bodies); i++)
        if (strcmp(request->path, large_bodies[i].path) == 0)
            limit = large_bodies[i];
    if (bytes > limit.bytes_max)
        rw_admin_refuse(request, 413, "too_large", limit.rule);
    return bytes <= limit.bytes_max;
}

void rw_http_refuse_unsized_body(rw_http_request *request) {
    if (is_admin(request))
        rw_admin_refuse(request, 411, "length_required", LENGTH_RULE);
    else
        rw_http_respond_text(request, 411, LENGTH_RULE "\n");
}

void rw_http_route(rw_gateway *gateway, rw_http_request *request) {
    if (is_admin(request)) {
        rw_admin_route(gateway, request);
        return;
    }
    if (rw_text_starts(request->path, RW_ASSETS_PREFIX)) {
        rw_assets_route(gateway, request);
        return;
    }
    for (size_t i = 0; i < RW_COUNT_OF(routes); i++) {
        if (strcmp(routes[i].path, request->path) != 0 ||
            strcmp(routes[i].method, request->method) != 0)
            continue;
        if (gateway || routes[i].without_core)
            routes[i].handle(gateway, request);
        else
            rw_http_respond_text(request, 503, "missing: redis\n");
        return;
    }
    rw_http_respond_text(request, 404,
                         "not found; Roomwire " RW_VERSION " has /console/, /sdk/, /packs/HASH/, "
                         "/healthz, /readyz, /metrics, /admin/v1/, and a WebSocket at /\n");
}
