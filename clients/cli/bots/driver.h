/* Runs a swarm over real WebSockets, on the real clock. */
#pragma once
#include "bots/swarm.h"

typedef struct {
    char host[256], authority[272];
    const char *path; /* borrowed from the URL */
    int port;
} rw_bots_url;

/* Takes ws://HOST[:PORT][/PATH]. Returns NULL, or else what is wrong with it. */
const char *rw_bots_url_parse(const char *text, rw_bots_url *url);

/* Returns the swarm once it is done, for the caller to read and destroy. SIGINT and SIGTERM stop
 * it. NULL if the run could not start, which is explained on standard error. */
rw_swarm *rw_bots_drive(const rw_swarm_def *def, const rw_bots_url *url);
