/* Stands in for services/gateway/net: the game's sockets and requests, as a gateway sees them. */
#pragma once
#include "engine/node.h"

/* As the gateway's main.c would make them. They last as long as the seed. */
void *sim_gateway_settings(sim_node *node, const rw_core_type **core);
/* Once its core is gone. */
void sim_clients_lose_gateway(sim_node *node);
/* Breaks a socket at random, so that only the client notices at first. False if there is none. */
bool sim_clients_break_one(void);
