/* The data folder of `roomwire up`: its lock, the stack's credentials and the beacon. */
#pragma once
#include "base/arena.h"
#include "runtime/credential.h"

#include <sodium.h>

/* Set `path`, and `lock_fd` to -1. */
typedef struct {
    const char *path;
    const char *secret_file, *password_file;
    rw_credential password;
    /* "#" and the password's SHA-256, which is all that Redis's command line shows. */
    char password_rule[2 + 2 * crypto_hash_sha256_BYTES];
    int lock_fd;
    bool has_beacon;
} rw_data_folder;

/* Sets the two files' paths, and touches nothing. */
void rw_data_name_files(rw_data_folder *data, rw_arena *arena);
/* Creates what is missing, takes the lock, reads the password and writes the beacon.
 * If it returns false, it has said why. */
bool rw_data_claim(rw_data_folder *data, const char *url, const char *redis, rw_arena *arena);
/* Removes the beacon and gives up the lock, if it has them. */
void rw_data_release(rw_data_folder *data, rw_arena *arena);
