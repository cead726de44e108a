/* The file by which a running `roomwire up` tells the admin commands where it is. */
#pragma once
#include "base/arena.h"

#include <stdbool.h>

#define RW_DATA_FOLDER ".roomwire"

typedef struct {
    const char *url, *redis, *redis_password_file;
} rw_beacon;

/* False with errno set. */
bool rw_beacon_write(const char *data_folder, rw_beacon beacon, rw_arena *arena);
/* Every field is NULL if there is none. */
rw_beacon rw_beacon_read(const char *data_folder, rw_arena *arena);
void rw_beacon_remove(const char *data_folder, rw_arena *arena);
