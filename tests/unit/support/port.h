/* A port that records what a core hands back, and whose time and members the test sets. */
#pragma once
#include "base/arena.h"
#include "base/vec.h"
#include "call/port.h"

typedef struct {
    rw_peer to;
    rw_lane lane;
    const RwBus__Message *message;
} fake_sent;

typedef struct {
    const rw_script *script;
    const rw_bytes *arguments; /* each is followed by a NUL */
    size_t count;
    rw_store_done *done;
    void *user;
} fake_stored;

typedef struct {
    rw_post_def def; /* its text and its body are copies, each followed by a NUL */
    bool ended;      /* answered or cancelled */
} fake_post;

typedef struct {
    rw_port port;
    bool full; /* makes `send` refuse */
    RW_VEC(rw_member) members;
    RW_VEC(fake_sent) sent;     /* the test may empty it */
    RW_VEC(fake_stored) stored; /* not yet replied to */
    RW_VEC(fake_post) posts;    /* all so far; an id is an index plus 1 */
    rw_arena arena, post_arena;
} fake_port;

/* Its own id is 1. */
fake_port *fake_port_create(rw_service service);
void fake_port_destroy(fake_port **fake);

/* These change the list alone: the test tells the core. */
rw_member fake_port_join(fake_port *fake, rw_peer id, rw_service service);
rw_member fake_port_leave(fake_port *fake, rw_peer id);

/* The oldest request for this script that has no reply yet, or NULL. */
const fake_stored *fake_port_find(const fake_port *fake, const rw_script *script);
/* Replies to that request, which must exist. */
void fake_port_reply(fake_port *fake, const rw_script *script, rw_reply reply);
/* Fails every request, as a driver does before it destroys a core. */
void fake_port_fail_all(fake_port *fake);
/* Answers a post that has not ended. A status of 0 is a refused connection. */
void fake_port_end_post(fake_port *fake, size_t index, unsigned status);

#define FAKE_TEXT(t) ((rw_reply){RW_REPLY_TEXT, .text = rw_bytes_of_text(t)})
#define FAKE_BYTES(b) ((rw_reply){RW_REPLY_TEXT, .text = (b)})
#define FAKE_INT(i) ((rw_reply){RW_REPLY_INTEGER, .integer = (i), .text = rw_bytes_of_text("")})
#define FAKE_NIL ((rw_reply){RW_REPLY_NIL, .text = rw_bytes_of_text("")})
#define FAKE_FAILED ((rw_reply){RW_REPLY_FAILED, .text = rw_bytes_of_text("connection lost")})
#define FAKE_ARRAY(...)                                                                            \
    ((rw_reply){RW_REPLY_ARRAY, .text = rw_bytes_of_text(""), .items = (rw_reply[]){__VA_ARGS__},  \
                .count = sizeof((rw_reply[]){__VA_ARGS__}) / sizeof(rw_reply)})
