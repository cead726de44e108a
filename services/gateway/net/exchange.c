#include "net/exchange.h"

#include "base/assert.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "core/http.h"
#include "net/origin.h"
#include "web/console.h"

#include <inttypes.h>
#include <strings.h>

enum {
    /* A slow reader holds no more of a file than one piece, and a fast one no more of the loop than
     * one turn's pieces. */
    PIECE_BYTES = 16 << 10,
    PIECES_PER_TURN = 16,
    SKIPPED_BYTES_MAX = 2 * RW_HTTP_PACK_BYTES_MAX, /* a larger body is not waited for */
};

typedef struct {
    rw_http_request request;
    struct lws *wsi; /* NULL once the connection has gone */
    bool with_core;  /* it has been routed and not yet answered */
    bool answered, head;
    /* Its body is being read and thrown away. To close before that would reset the connection, and
     * the client might never see its answer. */
    bool skipping;
    rw_arena arena;
    rw_buffer body;
    size_t body_bytes_max;
    const char *known_tags;  /* If-None-Match */
    const char *page_origin; /* Origin, if pages from there may read files; or else NULL */
    rw_buffer response;      /* LWS_PRE bytes, and then all that comes before the file */
    rw_http_file *file;
    uint64_t file_left;
} exchange;

static const char *status_text(unsigned status) {
    static const struct {
        unsigned status;
        const char *text;
    } texts[] = {
        {200, "OK"},
        {302, "Found"},
        {304, "Not Modified"},
        {400, "Bad Request"},
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "Not Found"},
        {405, "Method Not Allowed"},
        {409, "Conflict"},
        {411, "Length Required"},
        {413, "Content Too Large"},
        {422, "Unprocessable Content"},
        {503, "Service Unavailable"},
        {504, "Gateway Timeout"},
    };
    for (size_t i = 0; i < RW_COUNT_OF(texts); i++)
        if (texts[i].status == status)
            return texts[i].text;
    return "";
}

static void allow(const exchange *self, int patience) {
    rw_server *server = rw_server_of(self->wsi);
    rw_visit_allow(&server->visits, self->wsi, RW_VISIT_REQUEST,
                   patience * server->settings->request_ms);
}

static void free_exchange(exchange *self) {
    if (self->file)
        self->file->close(self->file);
    rw_arena_free(&self->arena);
    rw_buffer_free(&self->body);
    rw_buffer_free(&self->response);
    free(self);
}

/* False if the client has gone, and the exchange with it. */
static bool start_response(exchange *self, unsigned status, const rw_http_file *about) {
    self->with_core = false;
    self->answered = true;
    if (!self->wsi) {
        free_exchange(self);
        return false;
    }
    rw_buffer_extend(&self->response, LWS_PRE);
    rw_buffer_format(&self->response,
                     "HTTP/1.1 %u %s\r\nContent-Type: %s\r\nContent-Length: %" PRIu64 "\r\n"
                     "Cache-Control: %s\r\nContent-Security-Policy: %s\r\n"
                     "X-Content-Type-Options: nosniff\r\nConnection: close\r\n",
                     status, status_text(status), about->content_type, about->length,
                     about->cache_control, about->policy);
    lws_callback_on_writable(self->wsi);
    return true;
}

static void respond(rw_http_request *request, unsigned status, const char *content_type,
                    rw_bytes body) {
    exchange *self = (exchange *)request;
    rw_http_file about = {content_type, "no-store", RW_HTTP_INERT_POLICY, .length = body.length};
    if (!start_response(self, status, &about))
        return;
    rw_buffer_format(&self->response, "%s\r\n",
                     request->response_headers ? request->response_headers : "");
    if (!self->head)
        rw_buffer_append(&self->response, body.data, body.length);
}

static void send_file(rw_http_request *request, rw_http_file *file) {
    exchange *self = (exchange *)request;
    bool known = strstr(self->known_tags, file->tag) || strcmp(self->known_tags, "*") == 0;
    self->file = file;
    self->file_left = known || self->head ? 0 : file->length;
    if (!start_response(self, known ? 304 : 200, file))
        return;
    if (self->page_origin)
        rw_buffer_format(&self->response, "Access-Control-Allow-Origin: %s\r\n", self->page_origin);
    rw_buffer_format(&self->response, "ETag: %s\r\nVary: Origin\r\n\r\n", file->tag);
}

static bool write_pieces(exchange *self) {
    uint8_t piece[LWS_PRE + PIECE_BYTES];
    for (int i = 0; i < PIECES_PER_TURN && self->file_left && !lws_partial_buffered(self->wsi);
         i++) {
        size_t length = (size_t)RW_MIN(self->file_left, (uint64_t)PIECE_BYTES);
        uint64_t offset = self->file->length - self->file_left;
        if (!self->file->read(self->file, offset, piece + LWS_PRE, length) ||
            lws_write(self->wsi, piece + LWS_PRE, length, LWS_WRITE_HTTP) < 0)
            return false;
        self->file_left -= length;
        if (i == 0) /* a download may take any time, as long as it moves */
            allow(self, 1);
    }
    return true;
}

/* Closes the connection once the library has passed all of the response to the kernel. */
static int write_response(exchange *self) {
    if (!self->answered)
        return 0;
    if (self->response.length && lws_write(self->wsi, self->response.data + LWS_PRE,
                                           self->response.length - LWS_PRE, LWS_WRITE_HTTP) < 0)
        return -1;
    rw_buffer_free(&self->response);
    if (!write_pieces(self))
        return -1;
    if (!self->file_left && !lws_partial_buffered(self->wsi))
        return self->skipping ? 0 : -1;
    lws_callback_on_writable(self->wsi);
    return 0;
}

static const char *header(exchange *self, enum lws_token_indexes name) {
    int size = lws_hdr_total_length(self->wsi, name) + 1;
    char *text = rw_arena_alloc(&self->arena, (size_t)size, 1);
    return lws_hdr_copy(self->wsi, text, size, name) > 0 ? text : "";
}

/* One that the library has no token for. `name` is in lower case, with its colon. */
static const char *custom_header(exchange *self, const char *name) {
    int size = RW_MAX(lws_hdr_custom_length(self->wsi, name, (int)strlen(name)), 0) + 1;
    char *text = rw_arena_alloc(&self->arena, (size_t)size, 1);
    return lws_hdr_custom_copy(self->wsi, text, size, name, (int)strlen(name)) > 0 ? text : "";
}

/* The library has decoded each parameter, so joined up they could not be told apart. */
static void read_query(exchange *self) {
    size_t bytes = (size_t)lws_hdr_total_length(self->wsi, WSI_TOKEN_HTTP_URI_ARGS);
    char *text = rw_arena_alloc(&self->arena, bytes + 2, 1);
    RW_VEC(rw_http_parameter) found = {0};
    for (int i = 0, length; (length = lws_hdr_copy_fragment(self->wsi, text, (int)bytes + 2,
                                                            WSI_TOKEN_HTTP_URI_ARGS, i)) >= 0;
         i++) {
        char *value = rw_arena_copy(&self->arena, text, (size_t)length);
        const char *name = strsep(&value, "=");
        /* The library reports an empty query as a slash. */
        if (length && strcmp(text, "/") != 0)
            RW_PUSH(found, (rw_http_parameter){name, value ? value : ""});
    }
    if (found.count)
        self->request.query.items =
            rw_arena_copy(&self->arena, found.items, found.count * sizeof *found.items);
    self->request.query.count = found.count;
    RW_FREE(found);
}

static void read_request_line(exchange *self) {
    static const struct {
        const char *method;
        enum lws_token_indexes token;
    } methods[] = {
        {"GET", WSI_TOKEN_GET_URI},       {"GET", WSI_TOKEN_HEAD_URI},
        {"POST", WSI_TOKEN_POST_URI},     {"PUT", WSI_TOKEN_PUT_URI},
        {"DELETE", WSI_TOKEN_DELETE_URI}, {"PATCH", WSI_TOKEN_PATCH_URI},
    };
    self->request.method = self->request.path = "";
    for (size_t i = 0; i < RW_COUNT_OF(methods); i++) {
        if (lws_hdr_total_length(self->wsi, methods[i].token) > 0) {
            self->request.method = methods[i].method;
            self->request.path = header(self, methods[i].token);
            self->head = methods[i].token == WSI_TOKEN_HEAD_URI;
        }
    }
    read_query(self);
}

static exchange *open_exchange(struct lws *wsi) {
    exchange *self = RW_NEW(exchange);
    self->wsi = wsi;
    self->request.arena = &self->arena;
    self->request.respond = respond;
    self->request.send_file = send_file;
    self->known_tags = header(self, WSI_TOKEN_HTTP_IF_NONE_MATCH);
    const char *origin = header(self, WSI_TOKEN_ORIGIN);
    if (*origin && rw_text_printable(rw_bytes_of_text(origin)) &&
        rw_origin_allowed(origin, header(self, WSI_TOKEN_HOST),
                          &rw_server_of(wsi)->settings->origins))
        self->page_origin = origin;
    self->request.authorization = header(self, WSI_TOKEN_HTTP_AUTHORIZATION);
    self->request.idempotency_key = custom_header(self, "idempotency-key:");
    read_request_line(self);
    return self;
}

static void route(exchange *self) {
    if (self->with_core || self->answered)
        return;
    self->with_core = true;
    self->request.body = rw_buffer_bytes(&self->body);
    const rw_server *server = rw_server_of(self->wsi);
    if (!rw_console_route(server->settings->console, &self->request))
        rw_http_route(rw_runtime_enter(server->runtime), &self->request);
}

/* --allow-origin is for games' pages, and lets none of them near the admin API. */
static bool is_foreign_admin_call(exchange *self) {
    return strncmp(self->request.path, RW_ADMIN_PREFIX, strlen(RW_ADMIN_PREFIX)) == 0 &&
           !rw_origin_allowed(header(self, WSI_TOKEN_ORIGIN), header(self, WSI_TOKEN_HOST),
                              &(rw_text_list){0});
}

static int on_request(struct lws *wsi) {
    exchange *self = open_exchange(wsi);
    lws_set_opaque_user_data(wsi, self);
    long long body_bytes = strtoll(header(self, WSI_TOKEN_HTTP_CONTENT_LENGTH), NULL, 10);
    rw_gateway *gateway = rw_runtime_enter(rw_server_of(wsi)->runtime);
    allow(self, 1);
    if (is_foreign_admin_call(self)) {
        RW_LOG_INFO("origin_refused", RW_TEXT("origin", header(self, WSI_TOKEN_ORIGIN)));
        rw_admin_refuse(&self->request, 403, "foreign_origin",
                        "only the gateway's own pages may call the admin API from a browser");
    } else if (*header(self, WSI_TOKEN_HTTP_TRANSFER_ENCODING)) {
        rw_http_refuse_unsized_body(&self->request);
    } else if (body_bytes <= 0 || !rw_http_reads_body(gateway, &self->request)) {
        route(self);
    } else if (rw_http_admit_body(&self->request, (uint64_t)body_bytes)) {
        self->body_bytes_max = (size_t)body_bytes;
        if (body_bytes > RW_HTTP_BODY_BYTES_MAX)
            allow(self, RW_UPLOAD_PATIENCE);
    }
    self->skipping = !self->body_bytes_max && body_bytes > 0 && body_bytes <= SKIPPED_BYTES_MAX;
    return write_response(self);
}

static int on_upgrade(struct lws *wsi, const char *protocol) {
    const rw_server *server = rw_server_of(wsi);
    exchange *self = open_exchange(wsi);
    rw_http_request *request = &self->request;
    const char *origin = header(self, WSI_TOKEN_ORIGIN);
    if (strcasecmp(protocol, "websocket") != 0) {
        rw_http_respond_text(request, 400, "the only upgrade here is to a WebSocket\n");
    } else if (strcmp(request->path, "/") != 0) {
        rw_http_respond_text(request, 404, "the WebSocket is at /\n");
    } else if (!rw_origin_allowed(origin, header(self, WSI_TOKEN_HOST),
                                  &server->settings->origins)) {
        RW_LOG_INFO("origin_refused", RW_TEXT("origin", origin));
        rw_http_respond_text(request, 403, "this page's origin needs --allow-origin\n");
    } else if (!rw_runtime_enter(server->runtime)) {
        rw_http_respond_text(request, 503, "missing: redis\n");
    }
    bool refused = self->answered;
    write_response(self);
    free_exchange(self);
    return refused ? -1 : 0;
}

static void on_gone(exchange *self) {
    lws_set_opaque_user_data(self->wsi, NULL);
    self->wsi = NULL;
    if (!self->with_core)
        free_exchange(self);
}

int rw_exchange_event(struct lws *wsi, enum lws_callback_reasons reason, rw_bytes data) {
    exchange *self = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (reason == LWS_CALLBACK_HTTP)
        return self ? -1 : on_request(wsi);
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return self ? -1 : on_upgrade(wsi, (const char *)data.data);
    if (!self)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP_BODY:
        if (!data.length) /* a POST with a Content-Length of 0, which is routed already */
            return 0;
        rw_visit_moved(&rw_server_of(wsi)->visits, wsi);
        if (!self->body_bytes_max)
            return 0;
        if (self->with_core || self->body.length + data.length > self->body_bytes_max)
            return -1;
        rw_buffer_append(&self->body, data.data, data.length);
        return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        self->skipping = false;
        allow(self, 1);
        route(self);
        return write_response(self);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return write_response(self);
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_WSI_DESTROY:
        on_gone(self);
        return 0;
    default:
        return 0;
    }
}
