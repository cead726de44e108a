/* What the kernel has counted of this thread and of its cores. Each figure only grows. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t ran_us;
    int64_t waited_us; /* ready to run, while others had the cores; 0 if the kernel does not say */
} rw_thread_usage;

rw_thread_usage rw_usage_of_thread(void);
/* The idle time of all the cores that this thread may use, or 0 if the kernel does not say. */
int64_t rw_usage_idle_us(void);
/* The same of one core, from the numbers on its line of /proc/stat. Niced work gives way, so its
 * time counts as idle, unless this thread is niced too. */
int64_t rw_usage_spare_ticks(char *numbers, bool niced);
