#include "terrain/heights.h"

#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f")))
#define SQUARE rw_square_avx512
#include "terrain/heights_lanes.h"
#endif
