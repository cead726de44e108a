/* Checks the arguments of a command or a job against what its pack declares. */
#pragma once
#include "pack/pack.h"

/* Fills in one value for each of the handler's arguments, from those given in order, where a none
 * stands for the default. Returns NULL, or else what is wrong, in the arena. */
const char *rw_arguments_read(const rw_handler_def *handler, RwClient__Value *const *given,
                              size_t count, rw_arena *arena, rw_value *arguments);
