#include "engine/network.h"

#include "base/assert.h"
#include "base/memory.h"

enum {
    LATENCY_US_MIN = 30,
    LATENCY_US_MAX = 400,
};

#define RETRANSMIT_US (100 * RW_MS)

typedef struct {
    const sim_node *from, *to;
    int64_t until_us;
} cut;

sim_weather_type sim_weather;
static RW_VEC(cut) cuts;

void sim_cut(const sim_node *from, const sim_node *to, int64_t span_us) {
    RW_PUSH(cuts, (cut){from, to, sim_now_us() + span_us});
}

bool sim_is_cut(const sim_node *from, const sim_node *to) {
    RW_EACH (each, cuts)
        if (each->from == from && each->to == to && each->until_us > sim_now_us())
            return true;
    return false;
}

void sim_mend_cuts(void) {
    cuts.count = 0;
}

int64_t sim_latency_us(void) {
    if (!sim_chance(sim_weather.delay))
        return sim_between(LATENCY_US_MIN, LATENCY_US_MAX);
    sim_count("fault: packet delayed", 1);
    return sim_between(LATENCY_US_MAX, sim_weather.delay_us);
}

/* One call is owed for as long as the queue is not empty. */
static void deliver(void *user) {
    sim_pipe *pipe = user;
    if (sim_is_cut(pipe->from, pipe->to)) {
        sim_after(RETRANSMIT_US, deliver, pipe);
        return;
    }
    void *packet = pipe->queue.items[0].packet;
    RW_ERASE(pipe->queue, 0, 1);
    if (pipe->queue.count)
        sim_after(pipe->queue.items[0].due_us - sim_now_us(), deliver, pipe);
    pipe->arrive(pipe->owner, packet);
}

void sim_pipe_send(sim_pipe *pipe, void *packet) {
    int64_t latency_us = sim_latency_us();
    RW_PUSH(pipe->queue, (__typeof__(*pipe->queue.items)){packet, sim_now_us() + latency_us});
    if (pipe->queue.count == 1)
        sim_after(latency_us, deliver, pipe);
}

rw_bytes *sim_packet(const rw_bytes *parts, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += parts[i].length;
    rw_bytes *packet = rw_alloc(1, sizeof *packet + length + 1);
    uint8_t *at = (uint8_t *)(packet + 1);
    *packet = (rw_bytes){at, length};
    for (size_t i = 0; i < count; i++)
        if (parts[i].length)
            at = mempcpy(at, parts[i].data, parts[i].length);
    return packet;
}
