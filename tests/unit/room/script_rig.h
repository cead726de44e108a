/* Plays script_pack/ on the rig, and keeps what the room logs. */
#pragma once
#include "games.h"

/* The pack, with the first `from` in its game.yaml replaced. */
rw_bytes script_bundle(const char *from, const char *to);
/* Starts the room, and seats "ann", who is in the red team. */
client *script_start_with(rw_bytes bundle);
/* The same with the pack as it is, and with nothing logged yet. */
client *script_start(void);
void script_stop(void);

/* Runs a function of scripts/cases/ as a command, for one flush. */
client_reply script_try(client *c, const char *name);
/* Asserts that it was done. */
void script_play(client *c, const char *name);
/* What has been printed since the last call, with "; " after each message. */
const char *script_printed(void);
/* How many times the whole log has this text. */
size_t script_logged(const char *part);
/* Saves the room, and restores it in another process. */
void script_restart(client *c);
int64_t script_board(const char *property);

#define ASSERT_PRINTED(text) ck_assert_str_eq(script_printed(), text)
