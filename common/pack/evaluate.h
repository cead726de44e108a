/* From one EvaluateRequest to its answer. */
#pragma once
#include "graph/evaluator.h"
#include "pack/pack.h"
#include "roomwire/bus/v1/calls.pb-c.h"

typedef struct {
    RwBus__EvaluateAnswer answer;
    size_t evaluated, invalid; /* signals */
    size_t effects, overflowed;
    const char *fault; /* the first thing that was wrong with the request, or NULL */
} rw_evaluation;

/* There is always an answer, since a room sends no more signals until it has one: what cannot be
 * evaluated is left out. It lives in the arena, and borrows from the request, the pack and the
 * evaluator. */
rw_evaluation rw_evaluate(rw_evaluator *evaluator, const rw_pack *pack,
                          const RwBus__EvaluateRequest *request, rw_arena *arena);
