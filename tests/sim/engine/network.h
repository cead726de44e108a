/* What lies between processes: ordered connections, the weather that troubles them, and cuts. */
#pragma once
#include "engine/node.h"

/* Chances for each packet. All zeroes is a healthy network. */
typedef struct {
    double loss, duplication, reordering; /* of envelopes on the bus */
    double delay;                         /* of anything, by up to `delay_us` */
    int64_t delay_us;
    double store_loss;      /* of a connection to Redis, before or after a script runs */
    double webhook_failure; /* before or after the receiver has it */
} sim_weather_type;

extern sim_weather_type sim_weather;

/* One way of a connection. Set the first four fields. */
typedef struct sim_pipe sim_pipe;
struct sim_pipe {
    /* Its ends, for cuts: NULL is Redis. With both NULL it is never cut. */
    const sim_node *from, *to;
    void (*arrive)(void *owner, void *packet);
    void *owner;
    RW_VEC(struct {
        void *packet;
        int64_t due_us;
    }) queue;
};

/* It arrives after those before it, and waits while the pipe is cut. */
void sim_pipe_send(sim_pipe *pipe, void *packet);
/* How long a packet that left now would take. */
int64_t sim_latency_us(void);

/* Nothing passes from one to the other for a time. NULL is Redis. */
void sim_cut(const sim_node *from, const sim_node *to, int64_t span_us);
bool sim_is_cut(const sim_node *from, const sim_node *to);
void sim_mend_cuts(void);

/* A copy, followed by a NUL, that free() releases. */
rw_bytes *sim_packet(const rw_bytes *parts, size_t count);

/* bus.c, the stand-in for ZeroMQ. */
/* Resets the connections to a node. What is on its way over them is lost. */
void sim_bus_lose(const sim_node *node);
