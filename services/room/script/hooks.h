/* Calls the hooks of a room's scripts. See docs/lua.md.
 *
 * Each call does nothing if there is no such hook, and the Lua state is made for the first that
 * there is. A hook leaves news (links/news.h), so settle the room after it. */
#pragma once
#include "pack/scripts.h"
#include "players/players.h"

/* Renews the budget. Once a flush. */
void rw_hooks_begin_flush(rw_scene *scene);
/* Whether the budget lets one more of the pack's jobs run in this flush. */
bool rw_hooks_admit_job(rw_scene *scene);
/* This flush's budget is spent, so a command would be rejected. */
bool rw_hooks_busy(const rw_scene *scene);
void rw_hooks_free(rw_scene *scene);

/* Only which hooks rest is stored. The checkpoint borrows from the scene. */
void rw_hooks_save(const rw_scene *scene, RwStore__Checkpoint *checkpoint);
void rw_hooks_load(rw_scene *scene, const RwStore__Checkpoint *checkpoint);

/* These return NULL, or else what went wrong and where, in the scratch arena. */
const char *rw_hooks_start(rw_players *players);
const char *rw_hooks_setup(rw_players *players);
const char *rw_hooks_migrate(rw_players *players, const RwStore__Checkpoint *old,
                             const rw_pack *old_pack);

/* Returns NULL, or else what to tell the newcomer. The hook may set *team, which counts from 1. */
const char *rw_hooks_admit(rw_players *players, const RwBus__Attach *attach, uint32_t *team);
void rw_hooks_join(rw_players *players, const rw_player *player);
void rw_hooks_leave(rw_players *players, const rw_player *player, RwClient__LeftReason reason);

void rw_hooks_tick_entities(rw_players *players);
void rw_hooks_tick_room(rw_players *players);
void rw_hooks_news(rw_players *players, const rw_entity *self, const rw_news *news);

/* These are REJECTED if the handler rejected, failed or was skipped. The result lives in the
 * scratch arena. */
rw_result rw_hooks_command(rw_players *players, const rw_handler_def *command,
                           const rw_player *sender, const char *from, const rw_value *arguments);
rw_result rw_hooks_job(rw_players *players, const rw_job_def *job);
rw_result rw_hooks_input(rw_players *players, const rw_entity *entity, uint32_t input,
                         rw_value value, const rw_cause *cause);
