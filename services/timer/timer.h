/* The timer's core: it answers calls when they are due, and wakes rooms that hibernate.
 * It keeps nothing that matters: callers send their jobs again to whichever timer is there. */
#pragma once
#include "call/port.h"

/* It takes no settings. */
extern const rw_core_type rw_timer_core;
