/* Runs one node through a script, saving and loading the state between steps.
 *
 *     EXPECT("counter, goal: 1", "in^ +50 reset=true", "out=1 reached! out=0");
 *
 * The steps, parted by spaces:
 *     a=3      a value for an input; a&b=3 reaches both in one signal
 *     in^      true, then false
 *     in!      a pulse, whose false follows in 50 ms
 *     +100     time passes, in milliseconds
 *     flush
 *
 * The result has `out=3` for a value, `out!` for a pulse output's true, `kind(...)` for an effect,
 * and `@100` before whatever comes at a new time. Every signal has source 7 and instigator 8. */
#pragma once
#include "graph/evaluator.h"
#include "support/test.h"

/* `node` is what follows "kind: " in a graph file. A step `happen` tells the node of `happening`.
 */
const char *rig_play(const char *node, const char *script, const rw_happening *happening,
                     uint64_t seed);

#define EXPECT(node, script, result) ck_assert_str_eq(rig_play(node, script, NULL, 0), result)

/* The one problem of a node that must be refused. */
const char *rig_refusal(const char *node);
/* In the rig's arena. */
const char *rig_show(rw_value value);
