#include "world/grid.h"

#include "base/memory.h"
#include "base/random.h"

static int32_t cell_of(const rw_grid *grid, double metres) {
    double cells = metres * grid->cells_per_m;
    if (cells <= INT32_MIN || cells >= INT32_MAX)
        return cells < 0 ? INT32_MIN : INT32_MAX;
    int32_t whole = (int32_t)cells;
    return whole - (cells < whole);
}

static uint32_t *bucket_of(const rw_grid *grid, int32_t x, int32_t z) {
    uint64_t key = (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
    return &grid->buckets[rw_mix(key) & (grid->bucket_count - 1)];
}

static void link_node(rw_grid *grid, uint32_t slot, int32_t x, int32_t z) {
    uint32_t *head = bucket_of(grid, x, z);
    grid->nodes.items[slot] = (rw_grid_node){x, z, .next = *head, .present = true};
    if (*head)
        grid->nodes.items[*head - 1].previous = slot + 1;
    *head = slot + 1;
}

static void make_room_for(rw_grid *grid, uint32_t slot) {
    while (grid->nodes.count <= slot)
        RW_PUSH(grid->nodes, (rw_grid_node){0});
    if (grid->bucket_count >= grid->nodes.count)
        return;
    while (grid->bucket_count < grid->nodes.count)
        grid->bucket_count = grid->bucket_count ? grid->bucket_count * 2 : 16;
    free(grid->buckets);
    grid->buckets = rw_alloc(grid->bucket_count, sizeof *grid->buckets);
    for (uint32_t i = 0; i < grid->nodes.count; i++)
        if (grid->nodes.items[i].present)
            link_node(grid, i, grid->nodes.items[i].x, grid->nodes.items[i].z);
}

void rw_grid_put(rw_grid *grid, uint32_t slot, double x, double z) {
    if (slot >= grid->nodes.count)
        make_room_for(grid, slot);
    const rw_grid_node *node = &grid->nodes.items[slot];
    int32_t cell_x = cell_of(grid, x);
    int32_t cell_z = cell_of(grid, z);
    if (node->present && node->x == cell_x && node->z == cell_z)
        return;
    rw_grid_remove(grid, slot);
    link_node(grid, slot, cell_x, cell_z);
}

void rw_grid_remove(rw_grid *grid, uint32_t slot) {
    if (slot >= grid->nodes.count || !grid->nodes.items[slot].present)
        return;
    rw_grid_node *node = &grid->nodes.items[slot];
    if (node->next)
        grid->nodes.items[node->next - 1].previous = node->previous;
    if (node->previous)
        grid->nodes.items[node->previous - 1].next = node->next;
    else
        *bucket_of(grid, node->x, node->z) = node->next;
    node->present = false;
}

static void take_cell(const rw_grid *grid, int32_t x, int32_t z, rw_slots *found) {
    for (uint32_t at = *bucket_of(grid, x, z); at; at = grid->nodes.items[at - 1].next)
        if (grid->nodes.items[at - 1].x == x && grid->nodes.items[at - 1].z == z)
            RW_PUSH(*found, at - 1);
}

void rw_grid_near(const rw_grid *grid, double x, double z, double radius_m, rw_slots *found) {
    int64_t west = cell_of(grid, x - radius_m);
    int64_t east = cell_of(grid, x + radius_m);
    int64_t north = cell_of(grid, z - radius_m);
    int64_t south = cell_of(grid, z + radius_m);
    if ((double)(east - west + 1) * (double)(south - north + 1) <= (double)grid->nodes.count) {
        for (int64_t cell_z = north; cell_z <= south; cell_z++)
            for (int64_t cell_x = west; cell_x <= east; cell_x++)
                take_cell(grid, (int32_t)cell_x, (int32_t)cell_z, found);
        return;
    }
    /* There are fewer slots than cells to look at. */
    for (uint32_t slot = 0; slot < grid->nodes.count; slot++) {
        const rw_grid_node *node = &grid->nodes.items[slot];
        if (node->present && node->x >= west && node->x <= east && node->z >= north &&
            node->z <= south)
            RW_PUSH(*found, slot);
    }
}

void rw_grid_free(rw_grid *grid) {
    RW_FREE(grid->nodes);
    free(grid->buckets);
    *grid = (rw_grid){0};
}
