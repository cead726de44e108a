/* Quick questions to this stack's own sockets. None takes more than a moment. */
#pragma once
#include <stdbool.h>

/* 0 if a server could listen there, otherwise an errno. */
int rw_probe_port(const char *ip, int port);
/* Redis is listening, and has finished loading. */
bool rw_probe_redis(const char *socket_path, const char *password);
/* A GET of the path gives 200. */
bool rw_probe_http(const char *ip, int port, const char *path);
