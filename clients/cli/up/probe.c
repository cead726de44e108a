#include "up/probe.h"

#include "runtime/credential.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

enum {
    PATIENCE_US = 100000
};

/* Returns its size, or 0 if `ip` is not a numeric address. */
static socklen_t make_address(const char *ip, int port, struct sockaddr_storage *out) {
    if (uv_ip4_addr(ip, port, (struct sockaddr_in *)out) == 0)
        return sizeof(struct sockaddr_in);
    return uv_ip6_addr(ip, port, (struct sockaddr_in6 *)out) == 0 ? sizeof(struct sockaddr_in6) : 0;
}

int rw_probe_port(const char *ip, int port) {
    struct sockaddr_storage address;
    socklen_t size = make_address(ip, port, &address);
    if (!size)
        return EADDRNOTAVAIL;
    int fd = socket(address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    int error = bind(fd, (struct sockaddr *)&address, size) == 0 ? 0 : errno;
    close(fd);
    return error;
}

/* True if the first bytes of the answer contain `expected`. */
static bool ask(const struct sockaddr *address, socklen_t size, const char *question,
                const char *expected) {
    int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return false;
    struct timeval patience = {.tv_usec = PATIENCE_US};
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char answer[16] = {0};
    bool answered = connect(fd, address, size) == 0 &&
                    send(fd, question, strlen(question), MSG_NOSIGNAL) > 0 &&
                    recv(fd, answer, sizeof answer - 1, 0) > 0;
    close(fd);
    return answered && strstr(answer, expected);
}

bool rw_probe_redis(const char *socket_path, const char *password) {
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
    char question[RW_CREDENTIAL_BYTES_MAX + 64];
    snprintf(question, sizeof question, "*2\r\n$4\r\nAUTH\r\n$%zu\r\n%s\r\nPING\r\n",
             strlen(password), password);
    return ask((struct sockaddr *)&address, sizeof address, question, "+PONG");
}

bool rw_probe_http(const char *ip, int port, const char *path) {
    struct sockaddr_storage address;
    socklen_t size = make_address(ip, port, &address);
    char request[128];
    snprintf(request, sizeof request,
             "GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n", path);
    return size && ask((struct sockaddr *)&address, size, request, " 200");
}
