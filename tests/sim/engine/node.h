/* One simulated process: the real runtime, and what its operating system would keep for it. */
#pragma once
#include "base/vec.h"
#include "engine/schedule.h"

typedef struct sim_node sim_node;
typedef struct sim_handle sim_handle;
typedef struct rw_runtime rw_runtime;

typedef struct {
    void (*call)(void *user);
    void *user;
} sim_call;

struct sim_node {
    sim_process process; /* first, so that either finds the other */
    size_t index;
    rw_runtime *runtime;
    int64_t clock_offset_us;
    /* It is killed, and is only being freed: nothing that it does may have an effect. */
    bool muted;
    /* It seems to use all its time. `ran_us` is what it had used by `ran_until_us`. */
    bool overloaded;
    int64_t ran_us, ran_until_us;

    /* loop.c */
    RW_VEC(sim_handle *) handles;
    RW_VEC(sim_call) calls;
    int64_t wake_us, second;
    unsigned turns_this_second;
    bool loop_stopped;
};

/* The one whose code is running, or NULL. */
extern sim_node *sim_current;

/* node.c */
sim_node *sim_node_start(rw_service service);
void sim_node_kill(sim_node *node);
/* As SIGTERM. */
void sim_node_stop(sim_node *node);
void sim_node_freeze(sim_node *node, bool frozen);
/* For the loop: makes the node current, and afterwards ends it if its loop has stopped. */
void sim_node_enter(sim_node *node);
void sim_node_leave(sim_node *node);

static inline sim_node *sim_node_at(size_t index) {
    return (sim_node *)sim_process_at(index);
}

/* loop.c, the stand-in for libuv. */
void sim_loop_wake(sim_node *node);
/* Calls back from within the node's loop, unless it ends first. */
void sim_loop_call(sim_node *node, void (*call)(void *user), void *user);
void sim_loop_signal(sim_node *node);
/* A descriptor of the current node, which can only be polled. */
int sim_descriptor_open(void);
/* Its poll reports these events once, as soon as it waits for them. */
void sim_descriptor_signal(int descriptor, int events);

/* journal.c */
void sim_journal_enter(const sim_node *node);
