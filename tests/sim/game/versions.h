/* The versions of the game: the pack in tests/sim/pack, and those that are made from it. */
#pragma once
#include "pack/pack.h"

#define GAME "sim"
#define GAME_FOLDER RW_SOURCE_DIR "/tests/sim/pack"

/* Asks some gateway to publish the next version. */
void versions_deploy_next(void);
/* The simulator's own copy of a version. */
const rw_pack *versions_find(const char *hash);
void versions_free(void);
