/* The digest as text on standard output, with what matters most at the top. */
#pragma once
#include "ops/digest.h"

typedef struct {
    /* With rows, it redraws the terminal in place and cuts what does not fit. With none, it prints
     * everything, and the columns only wrap the alerts. */
    int rows, columns;
    bool colour;
    int64_t quiet_ms; /* if not 0, how long the input has been silent */
} rw_screen;

void rw_screen_draw(const rw_screen *screen, const rw_digest *digest);
