#include "world/grid.h"

#include "base/random.h"
#include "support/test.h"

#include <math.h>

enum {
    SLOTS = 300
};

TEST(the_grid_finds_once_each_slot_that_brute_force_does) {
    uint64_t seed = 1;
    const double centres[] = {0, -1e6, 0x1p31 - 200};
    for (int i = 0; i < 3; i++) {
        rw_grid grid = {.cells_per_m = 1.0 / 16};
        struct {
            bool present;
            double x, z;
        } points[SLOTS] = {0};
        for (int round = 0; round < 3000; round++) {
            uint32_t slot = (uint32_t)(rw_random(&seed) % SLOTS);
            double x = points[slot].x = centres[i] + rw_random_between(&seed, -200, 200);
            double z = points[slot].z = rw_random_between(&seed, -200, 200) - centres[i];
            points[slot].present = round % 4 != 0;
            if (points[slot].present)
                rw_grid_put(&grid, slot, x, z);
            else
                rw_grid_remove(&grid, slot);

            double radius = rw_random_between(&seed, 0, round % 10 ? 60 : 1e10);
            rw_slots found = {0};
            int times[SLOTS] = {0};
            rw_grid_near(&grid, x, z, radius, &found);
            RW_EACH (near, found)
                times[*near]++;
            RW_FREE(found);
            for (int n = 0; n < SLOTS; n++) {
                bool near = points[n].present && hypot(points[n].x - x, points[n].z - z) <= radius;
                if (times[n] < near || times[n] > points[n].present)
                    ck_abort_msg("round %d found slot %d %d times", round, n, times[n]);
            }
        }
        rw_grid_free(&grid);
    }
}
