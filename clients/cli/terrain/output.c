#include "output.h"

#include "base/assert.h"
#include "base/memory.h"
#include "runtime/loop.h"
#include "text.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BAR_DELAY_MS = 300,
    BAR_PERIOD_MS = 100,
};

/* Static, so that a signal's handler can remove it. */
static char draft[PATH_MAX];

static void abandon(int number) {
    unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_draft(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < RW_COUNT_OF(endings); i++)
        if (signal(endings[i], abandon) == SIG_IGN) /* as under nohup */
            signal(endings[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* The draft lies beside its target, since a rename cannot cross file systems. */
static FILE *open_draft(const char *target, mode_t mode) {
    const char *slash = strrchr(target, '/');
    int folder_bytes = slash ? (int)(slash - target + 1) : 0;
    snprintf(draft, sizeof draft, "%.*s.roomwire-XXXXXX", folder_bytes, target);
    guard_draft();
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, mode); /* some file systems have no modes */
    return fdopen(descriptor, "w");
}

static FILE *open_file(rw_output *output) {
    struct stat old;
    if (stat(output->name, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        output->target = rw_strdup(output->name);
        return open_draft(output->target, DEFFILEMODE & ~mask);
    }
    if (!S_ISREG(old.st_mode))
        return fopen(output->name, "w");
    if (access(output->name, W_OK) != 0)
        return NULL;
    output->target = realpath(output->name, NULL);
    return output->target ? open_draft(output->target, old.st_mode & ACCESSPERMS) : NULL;
}

static bool give_up(rw_output *output, int error) {
    rw_complain("cannot write %s: %s", output->name, strerror(error));
    free(output->target);
    return false;
}

bool rw_output_open(rw_output *output, const char *name) {
    *output = (rw_output){.name = name,
                          .terminal = isatty(STDERR_FILENO),
                          .next_bar_ms = rw_clock_ms() + BAR_DELAY_MS};
    output->file = strcmp(name, "-") == 0 ? stdout : open_file(output);
    return output->file || give_up(output, errno);
}

static void check(rw_output *output, bool succeeded) {
    if (!succeeded && !output->error)
        output->error = errno ? errno : EIO;
}

void rw_output_write(rw_output *output, const void *data, size_t length) {
    check(output, fwrite(data, 1, length, output->file) == length);
}

void rw_output_print(rw_output *output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check(output, vfprintf(output->file, format, arguments) >= 0);
    va_end(arguments);
}

bool rw_output_progress(rw_output *output, double done) {
    static const char full[] = "########################################";
    const int width = sizeof full - 1;
    if (output->terminal && rw_clock_ms() >= output->next_bar_ms) {
        fprintf(stderr, "\r[%-*.*s] %3d%%", width, (int)(done * width), full, (int)(done * 100));
        output->next_bar_ms = rw_clock_ms() + BAR_PERIOD_MS;
        output->bar_shown = true;
    }
    return !output->error;
}

bool rw_output_close(rw_output *output) {
    check(output, fflush(output->file) == 0);
    if (output->target && !output->error)
        check(output, fsync(fileno(output->file)) == 0);
    check(output, fclose(output->file) == 0);
    if (output->target && !output->error)
        check(output, rename(draft, output->target) == 0);
    if (output->bar_shown)
        fputs("\r\033[K", stderr);
    if (output->target && output->error)
        unlink(draft);
    if (output->error)
        return give_up(output, output->error);
    free(output->target);
    return true;
}
