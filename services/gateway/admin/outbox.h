/* The outbox of a checkpoint, as JSON. Bodies are left out. */
#pragma once
#include "admin/checkpoint.h"

/* The oldest entries, up to `limit`. It needs `saved`. */
json_t *rw_checkpoint_outbox(const rw_checkpoint *checkpoint, size_t limit);
/* Adds "outbox" and "outbox_age_ms" to a checkpoint's summary, and returns that. */
json_t *rw_checkpoint_count_outbox(const rw_checkpoint *checkpoint, json_t *summary);
