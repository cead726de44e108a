/* What the files of players/ share. */
#pragma once
#include "players/players.h"

rw_player *rw_players_add(rw_players *players, uint32_t number, const char *account);
bool rw_players_can_add(const rw_players *players);
/* Starts the seat's job, in place of any that it has. */
void rw_players_wait_for(rw_players *players, rw_player *player, int64_t delay_ms);
/* Takes over the mail, ends it with a Left, and queues it. */
void rw_players_farewell(rw_players *players, rw_mail *mail, RwClient__LeftReason reason);
/* The game is over, and Redis knows it. */
bool rw_players_finish_saved(const rw_players *players);

/* results.c */
/* Copies the result, and forgets the oldest if there are too many. */
void rw_player_keep_result(rw_player *player, rw_result result);
/* After the player has taken a seat or lost one. */
void rw_players_weigh_results(rw_players *players, rw_player *player);
void rw_players_drop_results(rw_players *players, rw_player *player);
/* Keeps the results of those with no seat within their limit. Once a flush. */
void rw_players_trim_results(rw_players *players);
