/* Which address a client counts against, also when it comes through proxies. */
#pragma once
#include "base/vec.h"
#include "core/socket.h"

#include <netinet/in.h>

/* IPv4 is held as IPv6 maps it, so ::ffff:10.0.0.0/104 is 10.0.0.0/8. */
typedef struct {
    struct in6_addr ip;
    unsigned bits;
} rw_network;

typedef RW_VEC(rw_network) rw_networks;

/* Reads "IP" or "IP/BITS". */
bool rw_network_parse(const char *text, rw_network *network);
/* `forwarded` is X-Forwarded-For, which is believed only as far back as trusted proxies wrote it,
 * and is cut up. IPv6 gives its /64, since one host has a whole one. Loopback gives "". */
void rw_address_of(const char *peer, char *forwarded, const rw_networks *proxies,
                   char address[RW_ADDRESS_BYTES]);
