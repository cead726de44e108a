/* The stack's secret and Redis's password. Each lives in a file, so that it is in no command line
 * and no environment. */
#pragma once
#include <stdbool.h>

enum {
    RW_CREDENTIAL_BYTES_MIN = 32,
    RW_CREDENTIAL_BYTES_MAX = 512,
};

typedef struct {
    char text[RW_CREDENTIAL_BYTES_MAX + 1]; /* empty if there is none */
} rw_credential;

/* Leaves out a byte order mark, and white space at both ends. Returns NULL, or what is wrong. */
const char *rw_credential_read(const char *path, rw_credential *out);
/* Writes a random one that only this user can read, unless the file exists. The caller keeps other
 * writers away. False with errno set. */
bool rw_credential_generate(const char *path);
