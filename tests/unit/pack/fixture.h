/* Packs made from text. What these return lasts until the test's process ends. */
#pragma once
#include "pack/pack.h"
#include "support/test.h"

#define HEAD "format: 1\nname: test\n"
/* A game whose only prefab is `p`, and whose only room kind is `r`. */
#define GAME(prefab, room) HEAD "prefabs: {p: {" prefab "}}\nrooms: {r: {" room "}}\n"

/* With graphs/g.yaml too, unless `graph` is NULL. */
rw_bytes bundle_of(const char *game, const char *graph);
/* One "file:line:column: message" line for each. It frees the problems. */
const char *report_of(rw_problems *problems);
/* NULL if it is refused, and then *report says why. */
const rw_pack *try_load(rw_bytes bundle, const char **report);
/* Asserts that it loads. */
const rw_pack *load(const char *game);
/* Asserts that it has exactly one problem, whose line holds `part`. */
void expect_refusal(const char *game, const char *part);
