#include "runtime/health.h"

#include "base/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    FRESH_SECONDS = 5
};

bool rw_health_touch(const char *path) {
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0)
        return true;
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0644);
    return fd >= 0 && close(fd) == 0;
}

int rw_health_check(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0) {
        fprintf(stderr, "unhealthy: %s: %s\n", path, strerror(errno));
        return RW_EXIT_BAD;
    }
    long age_s = time(NULL) - file.st_mtime;
    if (age_s <= FRESH_SECONDS)
        return RW_EXIT_OK;
    fprintf(stderr, "unhealthy: the lease was last renewed %ld s ago\n", age_s);
    return RW_EXIT_BAD;
}
