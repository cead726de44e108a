/* A spatial index of slots over the ground plane: square cells, hashed, so the world needs no
 * bounds. Moving within a cell costs two multiplications. */
#pragma once
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef RW_VEC(uint32_t) rw_slots;

typedef struct {
    int32_t x, z;            /* its cell */
    uint32_t next, previous; /* in its bucket, as slot + 1 */
    bool present;
} rw_grid_node;

/* Set `cells_per_m`, at most 1/2, and zero the rest. */
typedef struct {
    double cells_per_m;
    RW_VEC(rw_grid_node) nodes; /* by slot */
    uint32_t *buckets;
    size_t bucket_count;
} rw_grid;

/* Adds the slot, or moves it. */
void rw_grid_put(rw_grid *grid, uint32_t slot, double x, double z);
void rw_grid_remove(rw_grid *grid, uint32_t slot);
/* Appends, in no useful order, every slot within the radius and some that are a little further. */
void rw_grid_near(const rw_grid *grid, double x, double z, double radius_m, rw_slots *found);
void rw_grid_free(rw_grid *grid);
