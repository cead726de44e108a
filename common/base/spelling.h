/* Guesses what a mistyped name was meant to be. */
#pragma once

#include <stddef.h>

/* The one of `names` that is the fewest edits from `text`, or NULL if none is near. */
const char *rw_spelling_nearest(const char *text, const char *const *names, size_t count);
