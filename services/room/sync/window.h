/* The square of terrain chunks that follows one player. */
#pragma once
#include "links/chunks.h"
#include "links/scene.h"
#include "players/players.h"

typedef struct {
    int32_t x, z;           /* from the window's centre */
    rw_cached_chunk *chunk; /* NULL once the client has it, or until a slow one comes near it */
    bool sent;
} rw_pane;

/* Where a window is along X or Z. */
typedef struct {
    int64_t centre;     /* in chunks */
    int64_t came_from;  /* the centre before the last step, or else the same */
    int64_t centred_ms; /* when the player was last in the centre, in room time */
} rw_window_axis;

/* All zeroes is a window that has not been placed. */
typedef struct {
    bool placed, announced;
    bool slow; /* from its client's falling behind until that has the whole window */
    rw_window_axis x, z;
    RW_VEC(rw_pane) panes; /* nearest first */
} rw_window;

/* Centres the window on a point, though it is slow to step back over the border that it last
 * crossed. What has left it is dropped, and what is new is asked for. */
void rw_window_follow(rw_window *window, rw_scene *scene, rw_vec3 position);
/* Whether the client has yet to get the chunk at the centre. */
bool rw_window_lacks_centre(const rw_window *window);
/* Tells the session of a new window, and sends it the nearest chunks that have arrived, up to the
 * pack's number for a flush. They are taken from *budget_bytes. It sends nothing to a session
 * that is far behind. */
void rw_window_send(rw_window *window, rw_scene *scene, rw_seat *to, int64_t *budget_bytes);
/* Leaves a window that has not been placed, so that everything is sent again. */
void rw_window_clear(rw_window *window, rw_scene *scene);
