/* Where the programs and the examples are. Paths live in the arena; NULL means not found. */
#pragma once
#include "base/arena.h"
#include "base/options.h"

/* An executable in the folder of this one. */
const char *rw_locate_sibling(const char *name, rw_arena *arena);
/* An executable on the PATH. */
const char *rw_locate_program(const char *name, rw_arena *arena);
/* The installed examples, or those of the source tree above the build or the working folder. */
const char *rw_locate_examples(rw_arena *arena);
/* Appends each sub-folder that has a game.yaml, sorted by name. */
void rw_locate_games(const char *folder, rw_text_list *games, rw_arena *arena);
