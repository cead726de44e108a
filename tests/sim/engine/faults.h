/* What goes wrong in a seed, and the supervisor that keeps each service's processes running. */
#pragma once
#include "sim.h"

/* The names under which faults are counted, up to a NULL. */
const char *sim_fault_name(size_t index);

/* Starts one or more processes of each service. */
void sim_stack_start(void);
/* Stops them all as SIGTERM does, and fails unless they are gone in time. */
void sim_stack_stop(void);

void sim_faults_begin(void);
/* Mends everything, and leaves the wall clock no earlier than it has ever been. */
void sim_faults_end(void);
