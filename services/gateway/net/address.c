#include "net/address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    IP_BITS = 128,
    MAPPED_BYTES = 12, /* before an IPv4 address */
    SUBNET_BYTES = 8,
};

static bool parse_ip(const char *text, size_t length, struct in6_addr *ip) {
    char copy[sizeof "::ffff:" + INET6_ADDRSTRLEN];
    if (length >= INET6_ADDRSTRLEN)
        return false;
    snprintf(copy, sizeof copy, "%s%.*s", memchr(text, ':', length) ? "" : "::ffff:", (int)length,
             text);
    return inet_pton(AF_INET6, copy, ip) == 1 && (memchr(text, ':', length) || strchr(copy, '.'));
}

bool rw_network_parse(const char *text, rw_network *network) {
    size_t length = strcspn(text, "/");
    network->bits = IP_BITS;
    if (!parse_ip(text, length, &network->ip))
        return false;
    if (!text[length])
        return true;
    const char *digits = text + length + 1;
    size_t count = strspn(digits, "0123456789");
    network->bits = (unsigned)strtoul(digits, NULL, 10);
    network->bits += strchr(text, ':') ? 0 : 8 * MAPPED_BYTES;
    return count >= 1 && count <= 3 && !digits[count] && network->bits <= IP_BITS;
}

static bool is_among(const struct in6_addr *ip, const rw_networks *networks) {
    RW_EACH (network, *networks) {
        unsigned whole = network->bits / 8, rest = network->bits % 8;
        if (memcmp(ip, &network->ip, whole) == 0 &&
            (!rest || (ip->s6_addr[whole] ^ network->ip.s6_addr[whole]) >> (8 - rest) == 0))
            return true;
    }
    return false;
}

/* Takes the last entry off the list. */
static bool pop_hop(char *list, struct in6_addr *ip) {
    char *comma = strrchr(list, ',');
    const char *entry = comma ? comma + 1 : list;
    entry += strspn(entry, " \t");
    struct in6_addr hop;
    if (!parse_ip(entry, strcspn(entry, " \t"), &hop))
        return false;
    *ip = hop;
    *(comma ? comma : list) = '\0';
    return true;
}

void rw_address_of(const char *peer, char *forwarded, const rw_networks *proxies,
                   char address[RW_ADDRESS_BYTES]) {
    struct in6_addr ip = IN6ADDR_ANY_INIT;
    parse_ip(peer, strlen(peer), &ip);
    while (is_among(&ip, proxies) && pop_hop(forwarded, &ip))
        continue;
    bool mapped = IN6_IS_ADDR_V4MAPPED(&ip);
    if (mapped ? ip.s6_addr[MAPPED_BYTES] == IN_LOOPBACKNET : IN6_IS_ADDR_LOOPBACK(&ip)) {
        *address = '\0';
    } else if (mapped) {
        inet_ntop(AF_INET, ip.s6_addr + MAPPED_BYTES, address, RW_ADDRESS_BYTES);
    } else {
        memset(ip.s6_addr + SUBNET_BYTES, 0, sizeof ip - SUBNET_BYTES);
        inet_ntop(AF_INET6, &ip, address, RW_ADDRESS_BYTES);
    }
}
