/* A number that changes when a game's folder does. */
#pragma once
#include <stdint.h>

/* Of the names, times and sizes of all that could be in its pack. Never 0. */
uint64_t rw_folder_stamp(const char *folder);
