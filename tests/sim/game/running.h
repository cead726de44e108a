/* The checks on what is in a process's memory, after each of its steps. A room process's and a
 * gateway's are in two files, since their headers cannot be mixed. */
#pragma once
#include "sim.h"

/* Its queues, and each room that has flushed: its slots, and what its clients should now see. */
void running_check_rooms(const sim_process *process);
/* Its queues. */
void running_check_gateway(const sim_process *process);

static inline void running_check_cap(const sim_process *process, const char *queue, size_t size,
                                     size_t cap) {
    if (size > cap)
        sim_fail("queues", "%s has %zu %s, and the cap is %zu", process->name, size, queue, cap);
}
