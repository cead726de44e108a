/* Actions: the steps that a pack lists under `do`, for a command, a job, an input or a room's
 * start.
 *
 * They run with a "self": the entity whose input it is, or else the entity of the player who sent
 * the command or whose command scheduled the job. An action on an entity that is not there does
 * nothing. The loader has checked that every operand converts to the type that its place needs. */
#pragma once
#include "value/value.h"

/* A read-only array. RW_EACH walks it. */
#define RW_LIST(type)                                                                              \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

#define RW_JOB_DELAY_MS_MAX (INT64_C(3660) * 24 * 60 * 60 * 1000)

typedef struct {
    uint32_t object; /* counts from 1 in the room kind's objects; 0 is self */
    uint32_t property;
} rw_property_ref;

typedef enum {
    RW_OPERAND_NONE, /* left out */
    RW_OPERAND_LITERAL,
    RW_OPERAND_ARGUMENT, /* "$name" of an argument; "$value" is an input's argument 0 */
    RW_OPERAND_PROPERTY, /* "$name" of self's property, or "$object.name" */
} rw_operand_kind;

typedef struct {
    rw_operand_kind kind;
    union {
        rw_value literal;
        uint32_t argument;
        rw_property_ref property;
    };
} rw_operand;

typedef enum {
    RW_ACTION_REQUIRE,
    RW_ACTION_SET,
    RW_ACTION_ADD,
    RW_ACTION_EMIT,
    RW_ACTION_EVENT,
    RW_ACTION_REPLY,
    RW_ACTION_SCHEDULE,
    RW_ACTION_CANCEL,
    RW_ACTION_RESCHEDULE,
    RW_ACTION_REMAINING,
    RW_ACTION_LOCK,
    RW_ACTION_KICK,
    RW_ACTION_FINISH,
    RW_ACTION_COUNT,
} rw_action_kind;

typedef struct {
    rw_action_kind kind;
    union {
        /* Stops the list, and rejects a command with `message`, unless the value passes each
         * test given. These come first in a list, so a rejection changes nothing. */
        struct {
            rw_operand value, min, max, equals;
            const char *message; /* key `else` */
        } require;
        /* SET and ADD. The result is clamped to the property's range. */
        struct {
            rw_property_ref target;
            rw_operand value;
        } write;
        /* Through one of self's outputs. */
        struct {
            uint32_t output;
            rw_operand value;
        } emit;
        struct {
            uint32_t event; /* key `name`: an index into the pack's events */
            rw_operand value;
            bool to_owner; /* `to: owner`, as opposed to `to: all` */
        } event;
        /* Durations are ints, in ms. */
        struct {
            uint32_t job;     /* an index into the room kind's jobs */
            rw_operand name;  /* text; replaces the job of that name */
            rw_operand after; /* if left out: one period, or no delay for a one-shot job */
            rw_operand every;
            rw_operand count;              /* that many jobs at once; never with `name` */
            bool utc;                      /* `clock: utc`, as opposed to `clock: room` */
            RW_LIST(rw_operand) arguments; /* key `with`: one for each of the job's, in order */
        } schedule;
        struct {
            rw_operand name, after;
        } reschedule;
        /* REPLY: any value. CANCEL: a job's name. REMAINING: a job's name; replies with its ms
         * left, or -1. LOCK: a bool. KICK: a player's number. FINISH: the result, or none. */
        rw_operand operand;
    };
} rw_action;

typedef RW_LIST(rw_action) rw_actions;
