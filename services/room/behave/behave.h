/* Runs the behaviours that are written in C. Their settings are in pack/behaviours.h. */
#pragma once
#include "links/scene.h"

/* Starts the behaviours of the entities that have become active since the last call. */
void rw_behave_start(rw_scene *scene);
/* Advances every active entity by one tick, in the order of their slots. */
void rw_behave_tick(rw_scene *scene);
void rw_behave_input(rw_scene *scene, const rw_entity *entity, uint32_t input, rw_value value,
                     const rw_cause *cause);
void rw_behave_job(rw_scene *scene, const rw_job_def *job);
