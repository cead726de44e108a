/* The boundary between a service's core and whatever drives it.
 *
 * A core opens no socket and reads no clock. It is handed messages and the time, and hands back
 * messages and store requests, all through its port. common/runtime drives it in production;
 * a test supplies a port of its own. */
#pragma once
#include "base/bytes.h"
#include "base/deadlines.h"
#include "roomwire/bus/v1/bus.pb-c.h"

#define RW_MS INT64_C(1000) /* times are in microseconds unless their names say otherwise */
#define RW_SECOND (1000 * RW_MS)

enum {
    RW_MESSAGE_BYTES_MAX = 16 << 20, /* a larger message is refused by `send` */
    RW_PEER_TEXT_BYTES = 17,
};

typedef enum {
    RW_SERVICE_ROOM,
    RW_SERVICE_TIMER,
    RW_SERVICE_SPAWN_POOL,
    RW_SERVICE_TERRAIN_GEN,
    RW_SERVICE_EVENT_ROUTER,
    RW_SERVICE_GATEWAY,
    RW_SERVICE_COUNT,
} rw_service;

extern const char *const rw_service_names[RW_SERVICE_COUNT];

/* One run of one process. It is random, never 0, and new at every start. */
typedef uint64_t rw_peer;

typedef struct {
    rw_peer id;
    rw_service service;
    bool draining;    /* it is stopping: give it no new work */
    bool at_capacity; /* as its port said when it last renewed its lease */
} rw_member;

/* Each lane to a peer is its own connection. Order holds within a lane, and not between them. */
typedef enum {
    RW_LANE_FLUSH,
    RW_LANE_BULK,
    RW_LANE_LOG, /* copies of log records; a loss here is no gap */
    RW_LANE_COUNT,
} rw_lane;

/* A Redis script from common/store/scripts. */
typedef struct {
    const char *name, *source, *sha1;
} rw_script;

typedef enum {
    RW_REPLY_NIL,
    RW_REPLY_INTEGER,
    RW_REPLY_TEXT,
    RW_REPLY_ARRAY,
    /* Redis refused, or the connection was lost: the script may or may not have run. */
    RW_REPLY_FAILED,
} rw_reply_kind;

typedef struct rw_reply {
    rw_reply_kind kind;
    int64_t integer;
    rw_bytes text; /* never NULL, and followed by a NUL; the reason, if FAILED */
    const struct rw_reply *items;
    size_t count;
} rw_reply;

/* The reply is only lent. */
typedef void rw_store_done(void *user, const rw_reply *reply);

/* A webhook on its way. 0 is none. */
typedef uint64_t rw_post;

typedef struct {
    const char *url, *key;
    rw_bytes json;
    /* With the HTTP status, or with 0 and why there is none. */
    void (*done)(void *user, unsigned status, const char *failure);
    void *user;
} rw_post_def;

typedef struct rw_port rw_port;
struct rw_port {
    rw_peer self;
    /* Monotonic. The driver sets it before each call into the core. */
    int64_t now_us;
    /* now_us + utc_offset_us is UTC by Redis's clock, with what the test clock has skipped.
     * It changes only when that clock steps, or has drifted by several milliseconds. */
    int64_t utc_offset_us;
    /* How far the test clock has been advanced, in all. */
    int64_t skipped_us;
    /* The last lease renewal succeeded. A core is not created before the first one has. */
    bool store_up;
    /* This process has had little time to spare for some seconds, and should take no newcomers. */
    bool at_capacity;
    /* Every process with a lease, this one included, sorted by id. Kept while Redis is away. */
    const rw_member *members;
    size_t member_count;

    /* Queues a copy. What is sent in one turn of the loop shares an envelope. False if the peer is
     * unknown or its queue is full. True promises nothing: the message may still be lost. */
    bool (*send)(rw_port *port, rw_peer to, rw_lane lane, const RwBus__Message *message);
    /* Runs a script with a copy of the arguments. `done`, unless NULL, is called exactly once:
     * never from within this call, and at the latest just before the core is destroyed. */
    void (*store)(rw_port *port, const rw_script *script, const rw_bytes *arguments, size_t count,
                  rw_store_done *done, void *user);
    /* Optional. Reads the clock afresh, only to time work for a summary. */
    int64_t (*stopwatch_us)(void);
    /* Only the room service has these two. `post` signs a copy and sends it, or returns 0 if it
     * cannot take it now. `done` is called once, never from within this call, unless the post is
     * cancelled. */
    rw_post (*post)(rw_port *port, const rw_post_def *def);
    void (*cancel_post)(rw_port *port, rw_post post);
};

typedef struct {
    rw_peer peer;
    rw_service service;
    int64_t sent_us; /* on the sender's clock */
} rw_sender;

/* The port's list of members already shows the change. */
typedef enum {
    RW_PEER_JOINED,
    RW_PEER_DRAINING,
    RW_PEER_LEFT,
    /* Messages from or to it were lost, or it may have seen this process as gone for a while. */
    RW_PEER_GAP,
} rw_peer_event;

/* What a driver calls. Those marked optional may be NULL. */
typedef struct {
    /* The port outlives the core. Members that are there already get no JOINED. */
    void *(*create)(rw_port *port, const void *settings);
    void (*destroy)(void *core);
    /* The message is only lent. The sender is a member. */
    void (*message)(void *core, const rw_sender *from, const RwBus__Message *message);
    /* Optional. Never about this process itself. */
    void (*peer)(void *core, const rw_member *member, rw_peer_event event);
    /* Called at the end of each turn of the loop, after the messages that had arrived, and before
     * what was sent leaves. Returns when it next wants to be called at the latest, or RW_NEVER. */
    int64_t (*step)(void *core);
    /* Optional. Once the process is asked to stop and its lease says so, this is called before
     * each step, until it returns true or the time for draining runs out. */
    bool (*drain)(void *core);
    /* Logs a "summary" record of what happened since the last one. Called every few seconds, and
     * before destroy. */
    void (*summary)(void *core);
    /* Optional, and for gateways. A log record of any process, this one included, without its
     * newline. It is only lent. */
    void (*log_line)(void *core, rw_bytes line);
} rw_core_type;

static inline int64_t rw_port_utc_us(const rw_port *port) {
    return port->now_us + port->utc_offset_us;
}

/* NULL if it has no lease. */
const rw_member *rw_port_member(const rw_port *port, rw_peer id);
/* The instance of a service that a key hashes to, or 0 if all are draining or gone. Every process
 * picks the same, and a change of members moves only the keys that it must. */
rw_peer rw_port_pick(const rw_port *port, rw_service service, uint64_t key);
/* The same among the other processes that are not at capacity. */
rw_peer rw_port_pick_spare(const rw_port *port, rw_service service, uint64_t key);

/* Answers a request. The payload may be NULL. */
bool rw_port_answer(rw_port *port, rw_peer to, rw_lane lane, uint64_t key,
                    const ProtobufCMessage *payload);
/* The same, with a payload that is encoded already. */
bool rw_port_answer_bytes(rw_port *port, rw_peer to, rw_lane lane, uint64_t key, rw_bytes payload);

/* Sixteen hex digits, as in logs and in Redis. Returns `text`. */
const char *rw_peer_format(rw_peer peer, char text[RW_PEER_TEXT_BYTES]);
/* 0 if it is anything else. */
rw_peer rw_peer_parse(rw_bytes text);

/* Item `index` of an array, or a nil with empty text if there is none. */
const rw_reply *rw_reply_at(const rw_reply *reply, size_t index);
static inline const char *rw_reply_text(const rw_reply *reply) {
    return (const char *)reply->text.data;
}
