/* libwebsockets keeps whatever the kernel does not take, without bound, so its manual says to write
 * only from the writable callback. That costs two epoll changes and a poll for every frame. Here a
 * frame is written at once, but only while the library holds nothing back: so it holds one frame
 * at most, and a client that keeps up costs one send. The rest wait in a queue that the core
 * watches and bounds, and leave from the writable callback. */
#include "net/websocket.h"

#include "base/memory.h"

#include <stdio.h>

enum {
    CLOSE_WAIT_SECONDS = 10, /* for a client to read why it is closed */
    WRITES_PER_TURN = 64,
    WRITE_CLOSE = 4, /* the gap in enum lws_write_protocol */
    LIBRARY_STATE_BYTES = 1024,
    CACHE_LINE_BYTES = 64,
    METER_MS = 250,
    METERS_PER_TURN = 512, /* each takes two system calls */
};

struct rw_queued_frame {
    rw_queued_frame *next;
    size_t length;
    uint8_t data[]; /* LWS_PRE bytes for the header, and then the frame */
};

/* `padded` starts with LWS_PRE bytes that the library may overwrite. */
static void write_now(rw_websocket *websocket, uint8_t *padded, size_t length,
                      enum lws_write_protocol kind) {
    if (lws_write(websocket->wsi, padded + LWS_PRE, length, kind) >= 0)
        return;
    websocket->mute = true;
    rw_server_limit(websocket->wsi, LWS_TO_KILL_ASYNC);
}

static void gather(uint8_t *to, const rw_bytes *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (parts[i].length)
            to = mempcpy(to, parts[i].data, parts[i].length);
}

static void enqueue(rw_websocket *websocket, const rw_bytes *parts, size_t count, size_t length) {
    rw_queued_frame *frame = rw_alloc(1, sizeof *frame + LWS_PRE + length);
    frame->length = length;
    gather(frame->data + LWS_PRE, parts, count);
    if (websocket->first) {
        websocket->last->next = frame;
    } else {
        websocket->first = frame;
        lws_callback_on_writable(websocket->wsi);
    }
    websocket->last = frame;
    websocket->socket.backlog_bytes += length;
    websocket->socket.backlog_frames++;
}

static void dequeue(rw_websocket *websocket) {
    rw_queued_frame *frame = websocket->first;
    websocket->first = frame->next;
    websocket->socket.backlog_bytes -= frame->length;
    websocket->socket.backlog_frames--;
    free(frame);
}

static void socket_send(rw_socket *socket, const rw_bytes *parts, size_t count) {
    rw_websocket *websocket = (rw_websocket *)socket;
    if (websocket->mute)
        return;
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    if (websocket->first || lws_partial_buffered(websocket->wsi)) {
        enqueue(websocket, parts, count, length);
        return;
    }
    rw_buffer *frame = &websocket->server->frame;
    frame->length = 0;
    uint8_t *padded = rw_buffer_extend(frame, LWS_PRE + length);
    gather(padded + LWS_PRE, parts, count);
    write_now(websocket, padded, length, LWS_WRITE_BINARY);
}

static void socket_ping(rw_socket *socket) {
    rw_websocket *websocket = (rw_websocket *)socket;
    websocket->ping_due = true;
    lws_callback_on_writable(websocket->wsi);
}

static void socket_discard(rw_socket *socket) {
    rw_websocket *websocket = (rw_websocket *)socket;
    while (websocket->first)
        dequeue(websocket);
}

static void socket_close(rw_socket *socket, rw_close_code code, const char *reason) {
    rw_websocket *websocket = (rw_websocket *)socket;
    websocket->close_code = code;
    snprintf(websocket->close_reason, sizeof websocket->close_reason, "%s", reason);
    if (websocket->mute)
        return;
    rw_server_limit(websocket->wsi, CLOSE_WAIT_SECONDS);
    lws_callback_on_writable(websocket->wsi);
}

static void socket_expect(const rw_socket *socket) {
    const char *wsi = (const char *)((const rw_websocket *)socket)->wsi;
    for (size_t at = 0; at < LIBRARY_STATE_BYTES; at += CACHE_LINE_BYTES)
        __builtin_prefetch(wsi + at);
}

static const rw_socket_type socket_type = {socket_send, socket_ping, socket_discard, socket_close,
                                           socket_expect};

static bool can_write(const rw_websocket *websocket) {
    return !websocket->mute && !lws_partial_buffered(websocket->wsi);
}

/* lws_close_reason would be the usual way, but on libuv a debug build of the library, which
 * Debian's is, closes the connection before that frame has left. The connection ends when the
 * client answers. Reading on until then also keeps unread data from causing a reset. */
static void write_close(rw_websocket *websocket) {
    uint8_t padded[LWS_PRE + 2 + sizeof websocket->close_reason];
    size_t length = strlen(websocket->close_reason);
    padded[LWS_PRE] = (uint8_t)(websocket->close_code >> 8);
    padded[LWS_PRE + 1] = (uint8_t)websocket->close_code;
    memcpy(padded + LWS_PRE + 2, websocket->close_reason, length);
    write_now(websocket, padded, 2 + length, (enum lws_write_protocol)WRITE_CLOSE);
    websocket->mute = websocket->close_written = true;
}

static void on_writable(rw_websocket *websocket) {
    if (websocket->ping_due && can_write(websocket)) {
        /* The library reports no pong whose payload is empty. */
        uint8_t padded[LWS_PRE + 1] = {0};
        websocket->ping_due = false;
        write_now(websocket, padded, 1, LWS_WRITE_PING);
    }
    for (int i = 0; i < WRITES_PER_TURN && websocket->first && can_write(websocket); i++) {
        write_now(websocket, websocket->first->data, websocket->first->length, LWS_WRITE_BINARY);
        dequeue(websocket);
    }
    if (websocket->mute)
        return;
    if (websocket->first || !can_write(websocket))
        lws_callback_on_writable(websocket->wsi);
    else if (websocket->close_code)
        write_close(websocket);
}

static void on_piece(rw_websocket *websocket, rw_client *client, rw_bytes piece) {
    struct lws *wsi = websocket->wsi;
    rw_buffer *incoming = &websocket->incoming;
    bool last = lws_is_final_fragment(wsi) && !lws_remaining_packet_payload(wsi);
    if (!lws_frame_is_binary(wsi)) {
        rw_client_received_text(client);
    } else if (incoming->length + piece.length > RW_FRAME_BYTES_MAX) {
        rw_client_received_too_much(client);
    } else if (last && !incoming->length) {
        rw_overhead_note_message(&websocket->meter, piece.length);
        rw_client_received(client, piece);
    } else {
        rw_buffer_append(incoming, piece.data, piece.length);
        if (last) {
            rw_overhead_note_message(&websocket->meter, incoming->length);
            rw_client_received(client, rw_buffer_bytes(incoming));
            rw_buffer_free(incoming);
        }
    }
}

static void find_address(rw_websocket *websocket) {
    struct lws *wsi = websocket->wsi;
    struct sockaddr_storage peer = {0};
    socklen_t length = sizeof peer;
    char ip[RW_ADDRESS_BYTES] = "";
    if (getpeername(lws_get_socket_fd(wsi), (struct sockaddr *)&peer, &length) == 0)
        uv_ip_name((struct sockaddr *)&peer, ip, sizeof ip);
    int size = lws_hdr_total_length(wsi, WSI_TOKEN_X_FORWARDED_FOR) + 1;
    char *forwarded = rw_alloc((size_t)size, 1);
    if (lws_hdr_copy(wsi, forwarded, size, WSI_TOKEN_X_FORWARDED_FOR) < 0)
        *forwarded = '\0';
    rw_address_of(ip, forwarded, &websocket->server->settings->proxies, websocket->socket.address);
    free(forwarded);
}

/* The client, with the core made ready to be called. NULL if the core has let go of it. */
static rw_client *enter(const rw_websocket *websocket) {
    if (websocket->socket.client)
        rw_runtime_enter(websocket->server->runtime);
    return websocket->socket.client;
}

static void read_meters(uv_timer_t *timer) {
    rw_server *server = timer->data;
    uint64_t now_ms = uv_now(timer->loop);
    for (int i = 0; i < METERS_PER_TURN; i++) {
        rw_websocket *websocket = TAILQ_FIRST(&server->metered);
        if (!websocket || websocket->meter.read_ms == now_ms)
            break;
        TAILQ_REMOVE(&server->metered, websocket, link);
        TAILQ_INSERT_TAIL(&server->metered, websocket, link);
        if (!rw_overhead_read(&websocket->meter, lws_get_socket_fd(websocket->wsi),
                              websocket->incoming.length, now_ms) &&
            enter(websocket))
            rw_client_received_too_many_pings(websocket->socket.client);
    }
    if (TAILQ_EMPTY(&server->metered))
        uv_timer_stop(timer);
}

static void start_metering(rw_websocket *websocket) {
    uv_timer_t *timer = &websocket->server->meter_timer;
    websocket->meter = rw_overhead_start(lws_get_socket_fd(websocket->wsi), uv_now(timer->loop));
    websocket->metered = true;
    TAILQ_INSERT_TAIL(&websocket->server->metered, websocket, link);
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, read_meters, METER_MS, METER_MS);
}

static int on_established(rw_websocket *websocket, struct lws *wsi) {
    *websocket =
        (rw_websocket){.socket.type = &socket_type, .server = rw_server_of(wsi), .wsi = wsi};
    rw_gateway *gateway = rw_runtime_enter(websocket->server->runtime);
    if (!gateway)
        return -1;
    find_address(websocket);
    rw_client_opened(gateway, &websocket->socket);
    if (websocket->close_code) /* one that is refused takes no place, so it stays a handshake */
        return 0;
    rw_visit_end(&websocket->server->visits, wsi);
    start_metering(websocket);
    return 0;
}

int rw_websocket_event(struct lws *wsi, enum lws_callback_reasons reason, rw_websocket *websocket,
                       rw_bytes data) {
    if (!websocket)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return on_established(websocket, wsi);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        on_writable(websocket);
        return 0;
    case LWS_CALLBACK_RECEIVE:
        if (!websocket->close_code && enter(websocket))
            on_piece(websocket, websocket->socket.client, data);
        return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        if (enter(websocket))
            rw_client_received_pong(websocket->socket.client);
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        websocket->mute = true;
        rw_server_limit(wsi, CLOSE_WAIT_SECONDS);
        if (enter(websocket))
            rw_client_closed(websocket->socket.client);
        return websocket->close_written; /* 0 has the library echo the close */
    case LWS_CALLBACK_CLOSED:
        websocket->mute = true;
        if (enter(websocket))
            rw_client_closed(websocket->socket.client);
        if (websocket->metered)
            TAILQ_REMOVE(&websocket->server->metered, websocket, link);
        websocket->metered = false;
        socket_discard(&websocket->socket);
        rw_buffer_free(&websocket->incoming);
        return 0;
    default:
        return 0;
    }
}
