/* The types, their conversions and the kinds of node, as JSON. The editor's palette and
 * docs/nodes.md are made from it, and that page describes it. */
#pragma once
#include <jansson.h>

/* The caller releases it. */
json_t *rw_catalogue(void);
