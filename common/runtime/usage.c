#include "runtime/usage.h"

#include "call/port.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    LINE_BYTES = 256,
    WAITED_COLUMN = 1, /* of schedstat */
    NICE_COLUMN = 2,   /* of a core's line in /proc/stat, after its number */
    IDLE_COLUMN = 4,
    IOWAIT_COLUMN = 5,
};

/* Of a line of numbers. 0 if it has too few. */
static int64_t column(char *line, int index) {
    int64_t number = 0;
    for (int i = 0; i <= index; i++)
        number = strtoll(line, &line, 10);
    return number;
}

rw_thread_usage rw_usage_of_thread(void) {
    struct timespec ran;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
    rw_thread_usage usage = {ran.tv_sec * RW_SECOND + ran.tv_nsec / 1000};
    FILE *file = fopen("/proc/thread-self/schedstat", "re");
    if (!file)
        return usage;
    char line[LINE_BYTES];
    if (fgets(line, sizeof line, file))
        usage.waited_us = column(line, WAITED_COLUMN) / 1000;
    fclose(file);
    return usage;
}

int64_t rw_usage_spare_ticks(char *numbers, bool niced) {
    return column(numbers, IDLE_COLUMN) + column(numbers, IOWAIT_COLUMN) +
           (niced ? 0 : column(numbers, NICE_COLUMN));
}

int64_t rw_usage_idle_us(void) {
    cpu_set_t allowed;
    FILE *file = sched_getaffinity(0, sizeof allowed, &allowed) ? NULL : fopen("/proc/stat", "re");
    if (!file)
        return 0;
    bool niced = getpriority(PRIO_PROCESS, 0) > 0;
    int64_t ticks = 0;
    char line[LINE_BYTES];
    char *numbers = line + strlen("cpu");
    while (fgets(line, sizeof line, file) && !strncmp(line, "cpu", strlen("cpu")))
        if (isdigit(*numbers) && CPU_ISSET((size_t)column(numbers, 0), &allowed))
            ticks += rw_usage_spare_ticks(numbers, niced);
    fclose(file);
    return ticks * (RW_SECOND / sysconf(_SC_CLK_TCK));
}
