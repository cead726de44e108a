/* A gateway's address. */
#pragma once
#include <stdbool.h>

typedef struct {
    bool secure;
    int port;
    char host[256];      /* an IPv6 address has no brackets here */
    char authority[272]; /* as written */
    char path[1024];
} rw_url;

/* Returns NULL, or else what is wrong with the text. */
const char *rw_url_parse(const char *text, rw_url *url);
