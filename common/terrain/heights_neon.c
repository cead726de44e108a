#include "terrain/heights.h"

#ifdef __aarch64__
#define LANES 4
#define TARGET
#define SQUARE rw_square_neon
#define CELL rw_cell_neon
#include "terrain/heights_lanes.h"
#endif
