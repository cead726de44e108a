/* One for each row of routes.c, which has checked the parameters' names, and `room`. */
#pragma once
#include "admin/task.h"

/* rooms.c */
rw_task_handler rw_admin_list_rooms, rw_admin_show_room, rw_admin_list_entities;
rw_task_handler rw_admin_unquarantine, rw_admin_delete;
/* jobs.c */
rw_task_handler rw_admin_list_jobs;
/* pools.c */
rw_task_handler rw_admin_list_pools;
/* recordings.c */
rw_task_handler rw_admin_list_recordings, rw_admin_fetch_recording;
/* orders.c */
rw_task_handler rw_admin_lock, rw_admin_unlock, rw_admin_kick, rw_admin_finish;
rw_task_handler rw_admin_command, rw_admin_watch_wiring, rw_admin_fire;
/* graphs.c */
rw_task_handler rw_admin_list_nodes, rw_admin_list_graphs, rw_admin_show_graph;
rw_task_handler rw_admin_check_graph, rw_admin_save_graph;
rw_task_handler rw_admin_list_edits, rw_admin_note_pulled;
/* deploy.c */
rw_task_handler rw_admin_deploy, rw_admin_roll_back, rw_admin_list_versions;
/* ops.c */
rw_task_handler rw_admin_show_ops, rw_admin_show_tail, rw_admin_read_log;
/* clock.c */
rw_task_handler rw_admin_show_clock, rw_admin_advance_clock;
