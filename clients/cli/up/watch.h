/* `roomwire up --watch`: deploys a game's folder whenever its files change. */
#pragma once
#include "base/options.h"

typedef struct {
    rw_text_list folders;
    const char *url, *redis, *redis_password_file;
} rw_watch_def;

/* Takes an rw_watch_def. It runs as a child of `up`, until a signal ends it. */
_Noreturn void rw_watch(const void *def);
