#include "net/lookup.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

void rw_lookup_release(rw_lookup *lookup) {
    if (atomic_fetch_sub(&lookup->holders, 1) > 1)
        return;
    if (lookup->addresses)
        freeaddrinfo(lookup->addresses);
    SSL_CTX_free(lookup->tls);
    free(lookup->ca_file);
    free(lookup);
}

static int resolve(rw_lookup *lookup, int flags) {
    char port[8];
    snprintf(port, sizeof port, "%d", lookup->url.port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV | flags};
    return getaddrinfo(lookup->url.host, port, &hints, &lookup->addresses);
}

static bool load_trust(rw_lookup *lookup) {
    SSL_CTX *tls = lookup->tls = SSL_CTX_new(TLS_client_method());
    if (!tls || !SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION))
        return false;
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    return lookup->ca_file ? SSL_CTX_load_verify_locations(tls, lookup->ca_file, NULL)
                           : SSL_CTX_set_default_verify_paths(tls);
}

static void *work(void *argument) {
    rw_lookup *lookup = argument;
    int error = 0;
    if (lookup->url.secure && !load_trust(lookup))
        snprintf(lookup->problem, sizeof lookup->problem, "cannot read certificates from %s",
                 lookup->ca_file ? lookup->ca_file : "the system");
    else if ((error = resolve(lookup, 0)))
        snprintf(lookup->problem, sizeof lookup->problem, "cannot resolve %s: %s", lookup->url.host,
                 gai_strerror(error));
    atomic_store(&lookup->done, true);
    rw_lookup_release(lookup);
    return NULL;
}

/* The thread must not be handed the host program's signals. */
static int start_thread(rw_lookup *lookup) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, work, lookup);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error)
        pthread_detach(thread);
    return error;
}

rw_lookup *rw_lookup_start(const rw_url *url, const char *ca_file) {
    rw_lookup *lookup = RW_NEW(rw_lookup);
    lookup->url = *url;
    lookup->ca_file = ca_file ? rw_strdup(ca_file) : NULL;
    if (url->secure || resolve(lookup, AI_NUMERICHOST) != 0) {
        atomic_store(&lookup->holders, 2);
        int error = start_thread(lookup);
        if (!error)
            return lookup;
        snprintf(lookup->problem, sizeof lookup->problem, "cannot start a thread: %s",
                 strerror(error));
    }
    atomic_store(&lookup->holders, 1);
    atomic_store(&lookup->done, true);
    return lookup;
}
