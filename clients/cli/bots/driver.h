/* Runs a swarm over real WebSockets, on the real clock. */
#pragma once
#include "bots/swarm.h"
#include "link/url.h"

/* Returns the swarm once it is done, for the caller to read and destroy. SIGINT and SIGTERM stop
 * it. NULL if the run could not start, which is explained on standard error. */
rw_swarm *rw_bots_drive(const rw_swarm_def *def, const rw_url *url);
