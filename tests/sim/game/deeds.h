/* What the players and the backend have asked for, and what has come of it.
 *
 * Each deed has a number of its own, which the game notes in a room's journal when it does the deed
 * and again for each consequence. Only what is in a saved checkpoint counts as having happened. */
#pragma once
#include "base/bytes.h"

enum {
    ROOM_NAME_BYTES = 64,
    FARMS = 4, /* players visit all but the last, which only mail and the backend wake */
};

typedef enum {
    DEED_DEPOSIT,
    DEED_PLANT,     /* its argument is a delay in ms of room time */
    DEED_PLANT_UTC, /* the same, of UTC */
    DEED_UPROOT,    /* its argument is the number of a plant */
    DEED_RING,
    DEED_MAIL, /* its argument is the number of a farm */
    DEED_REPORT,
    DEED_SCATTER, /* its argument is a number of sparks */
    DEED_FINISH,
    DEED_ORDER,
    DEED_KIND_COUNT,
} deed_kind;

/* The game's command for each kind. */
extern const char *const deed_commands[DEED_KIND_COUNT];

/* What a room's journal says that its checkpoint must still hold. */
typedef struct {
    size_t plants, rings_unheard, rings_unechoed;
    size_t rings; /* in all */
} deeds_owed;

/* Returns its number, which is never 0. Rooms are named without their game. */
int64_t deeds_begin(deed_kind kind, const char *room, int64_t argument);
/* The answers to a durable command. `value` is what it replied. */
void deeds_acknowledged(int64_t number, int64_t value);
void deeds_rejected(int64_t number);

/* A new line of a room's journal has been saved. */
void deeds_noted(const char *room, const char *line);
void deeds_room_ended(const char *room);
/* A webhook has arrived, and the receiver takes it or not. */
void deeds_posted(const char *key, rw_bytes json, bool taken);
/* Call it often: how far the wall clock has stepped bounds how early a job may seem. */
void deeds_watch_clock(void);

deeds_owed deeds_owed_by(const char *room);
/* Whether a plant's job should be pending in that room, and if so for when. */
bool deeds_plant_pending(const char *room, int64_t number, int64_t *due_ms);
/* NULL, or else something that is still to come of a deed done in that room. While a room sleeps
 * its time stands still, so what waits for that is left out. */
const char *deeds_awaited(const char *room, bool asleep);
void deeds_free(void);
