/* Where the running program is, so that it can find what is installed beside it. */
#pragma once
#include "base/arena.h"

/* Absolute, with links resolved. Empty if the system does not say. */
char *rw_program_folder(rw_arena *arena);
