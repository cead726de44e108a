/* The commands of `roomwire terrain`. Each fills an empty request, and leaves its status there. */
#pragma once
#include "request.h"

void rw_terrain_export(rw_terrain_request *request, int argc, char **argv);
void rw_terrain_preview(rw_terrain_request *request, int argc, char **argv);
