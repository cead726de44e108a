/* A session as a list of steps, which four clients and the stack go through.
 * A step is its kind, a byte that says who or how much, two of length, and that many of content. */
#pragma once
#include "roomwire/client/v1/client.pb-c.h"
#include "support/fuzz.h"
#include "support/stack.h"

typedef enum {
    PLAY_FRAME,   /* a client sends the content, on a new socket if need be */
    PLAY_WAIT,    /* so many hundredths of a second, up to 15 */
    PLAY_STALL,   /* two to the power of so many milliseconds */
    PLAY_DROP,    /* a client's socket closes */
    PLAY_RESUME,  /* it comes back with its tokens */
    PLAY_BACKLOG, /* its socket falls behind, or catches up */
    PLAY_NOT_A_FRAME,
    PLAY_REPLACE, /* a process is killed or drained */
    PLAY_GAP,
    PLAY_PUBLISH,
    PLAY_MESSAGE, /* left to the target */
    PLAY_KIND_COUNT,
} play_kind;

typedef struct {
    play_kind kind;
    uint8_t who;
    rw_bytes content;
} play_step;

/* Whether to fail on a frame that does not decode, or that a client's copy does not accept. */
extern bool play_checks_frames;
/* Optional. Is shown the frames that the first client gets. */
extern void (*play_received)(rw_bytes frame);

play_step play_take(rw_bytes *steps);
/* In fuzz_arena, as are all steps below. */
rw_bytes play_encode(play_step step);
void play_do(play_step step);
void play_all(rw_bytes steps);
/* Closes the sockets, and stops the stack. */
void play_stop(void);
/* How many frames have brought a client's copy up to date, since the last stop. */
size_t play_updates(void);

/* Adds, drops, repeats or changes a step. `mutate_message` may be NULL. */
rw_bytes play_mutate(rw_bytes steps, rw_bytes (*mutate_message)(play_step step));

/* scenes.c: steps to start from. */
rw_bytes scene_step(play_kind kind, uint8_t who);
rw_bytes scene_hello(uint8_t who);
/* Says Hello and joins the game's room "a". */
rw_bytes scene_join(uint8_t who, const rw_pack *pack, const rw_room_kind *kind);
/* An input, and the kind's first `count` commands with arguments of the right types. */
rw_bytes scene_commands(uint8_t who, const rw_room_kind *kind, size_t count);
enum {
    SCENE_COUNT = 6
};
/* Sessions in the store's games. */
rw_bytes scene_at(size_t index);
