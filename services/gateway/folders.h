/* Reads the game folders that the gateway is to publish. */
#pragma once
#include "base/options.h"
#include "core/catalog.h"

/* Loads each of `games`, and each sub-folder of `parents` that has a game.yaml.
 * False after logging every problem, one a line. */
bool rw_folders_load(const rw_text_list *games, const rw_text_list *parents,
                     rw_publications *publications);
void rw_folders_free(rw_publications *publications);
