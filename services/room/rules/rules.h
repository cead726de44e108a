/* A game's own rules: what its pack says to do for a command, a job, an input, and a room's start.
 */
#pragma once
#include "players/players.h"

void rw_rules_start(rw_players *players);
/* An rw_execute. */
rw_result rw_rules_command(rw_players *players, const rw_player *sender,
                           const RwClient__Command *command);
/* For rw_jobs_run and rw_wiring_answered, with the players as their `user`. */
void rw_rules_job(void *user, const rw_job_def *job);
void rw_rules_input(void *user, const rw_entity *entity, uint32_t input, rw_value value,
                    const rw_cause *cause);
