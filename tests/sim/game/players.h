/* Players who come, go, crash and ask for deeds at random. */
#pragma once

typedef enum {
    PLAYERS_PLAY,
    /* Each takes a seat, gets one more durable command acknowledged, and stands still. */
    PLAYERS_SETTLE,
    PLAYERS_LEAVE,
} players_mode;

void players_start(void);
void players_set_mode(players_mode next);
/* NULL once all have done what the mode asks. */
const char *players_awaited(void);
void players_free(void);
