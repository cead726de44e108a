#include "terrain/heights.h"

#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define SQUARE rw_square_avx2
#define CELL rw_cell_avx2
#include "terrain/heights_lanes.h"
#endif
