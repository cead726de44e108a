/* The rules that span several keys or behaviours. For behaviours.c alone. */
#pragma once
#include "pack/loader.h"

/* For a behaviour whose keys each loaded with no problem. It completes what they leave open. */
void rw_check_behaviour(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab,
                        rw_behaviour_def *def);
/* For the behaviours of one prefab, together. */
void rw_check_behaviours(rw_loader *loader, const rw_yaml *map, const rw_prefab *prefab);
