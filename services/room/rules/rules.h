/* A game's own rules: what its pack's actions and scripts do for a command, a job, an input, a
 * seat, a tick, and a room's start. */
#pragma once
#include "players/players.h"

extern const rw_seat_rules rw_rules_for_seats;

void rw_rules_start(rw_players *players);
/* For a room that has just been restored under another pack: runs the `migrate` hook, the named
 * repeating `schedule`s of the kind's `start`, and the `setup` hook. Returns NULL, or else why it
 * failed, in the scratch arena; the room is then half changed, and must be thrown away. */
const char *rw_rules_reloaded(rw_players *players, const RwStore__Checkpoint *old,
                              const rw_pack *old_pack);
/* Starts the entities that have become active and hands on the news, until neither is left. */
void rw_rules_settle(rw_players *players);
/* The same in a pack with scripts, so that a hook sees all that earlier ones caused. */
void rw_rules_settle_scripts(rw_players *players);
/* Advances the game by one tick, and settles it. */
void rw_rules_tick(rw_players *players);
/* Runs a command whose arguments have been checked. One `by: server` has no sender, and is `from`
 * the name of a room, or NULL for the team's backend. The result lives in the scratch arena. */
rw_result rw_rules_run(rw_players *players, const rw_handler_def *command, const rw_player *sender,
                       const char *from, const rw_value *arguments);
/* An rw_execute. */
rw_result rw_rules_command(rw_players *players, const rw_player *sender,
                           const RwClient__Command *command);
/* Gives an input a value of its type. */
void rw_rules_input(rw_players *players, const rw_entity *entity, uint32_t input, rw_value value,
                    const rw_cause *cause);
/* For rw_jobs_run and rw_wiring_answered, with the players as their `user`. */
void rw_rules_job(void *user, const rw_job_def *job);
void rw_rules_effect(void *user, const rw_effect *effect, const rw_entity *entity);
