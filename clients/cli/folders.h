/* Folders that a command creates. */
#pragma once
#include <stdbool.h>
#include <sys/types.h>

/* Creates every folder on the way to a file. On failure it sets errno, and cuts `path` short after
 * the folder that could not be made. */
bool rw_make_parents(char *path, mode_t mode);
