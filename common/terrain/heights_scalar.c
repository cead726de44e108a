#include "terrain/heights.h"

#define LANES 1
#define TARGET
#define SQUARE rw_square_scalar
#define CELL rw_cell_scalar
#include "terrain/heights_lanes.h"
