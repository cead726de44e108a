/* The parts of connecting that can only block, on a thread of their own: resolving the name, and
 * reading the authorities to trust. A plain connection to a numeric address needs no thread. */
#pragma once
#include "link/url.h"

#include <netdb.h>
#include <openssl/ssl.h>
#include <stdatomic.h>

typedef struct {
    /* Once this is set, the three after it may be read. */
    atomic_bool done;
    char problem[400];
    struct addrinfo *addresses;
    SSL_CTX *tls; /* for wss */

    atomic_int holders;
    rw_url url;
    char *ca_file;
} rw_lookup;

/* A NULL `ca_file` means the system's authorities. */
rw_lookup *rw_lookup_start(const rw_url *url, const char *ca_file);
/* Does not wait: a thread that is still at work cleans up after itself. */
void rw_lookup_release(rw_lookup *lookup);
