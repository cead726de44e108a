/* The square of terrain chunks that follows one player. */
#pragma once
#include "links/chunks.h"
#include "links/scene.h"
#include "players/players.h"

typedef struct {
    int64_t x, z;
    rw_cached_chunk *chunk; /* NULL once the client has it */
} rw_pane;

/* All zeroes is a window that has not been placed. */
typedef struct {
    bool placed, announced;
    int64_t x, z;          /* the chunk at its centre */
    RW_VEC(rw_pane) panes; /* nearest first */
} rw_window;

/* Centres the window on a point. What has left it is dropped, and what is new is asked for. */
void rw_window_follow(rw_window *window, rw_scene *scene, rw_vec3 position);
/* Tells the session of a new window, and sends it the nearest chunks that have arrived, up to the
 * pack's number for a flush. They are taken from *budget_bytes. */
void rw_window_send(rw_window *window, rw_scene *scene, const rw_mail *to, int64_t *budget_bytes);
/* Leaves a window that has not been placed, so that everything is sent again. */
void rw_window_clear(rw_window *window, rw_scene *scene);
