/* The rules that say what is wrong, why, and what to do. docs/runbook.md has a section for each. */
#pragma once
#include "ops/digest.h"

/* Those that stand, worst first. `pools` is the report's list. */
json_t *rw_alerts_list(const rw_digest *digest, const json_t *pools);
/* Names the rules in turn, from 0. False past the last. */
bool rw_alerts_kind(size_t kind, const char **id, const char **severity);
