/* The subcommands of `roomwire`. Each is handed its own name as argv[0], and returns the exit
 * status: RW_EXIT_OK, RW_EXIT_BAD or RW_EXIT_USAGE. */
#pragma once

int rw_cmd_new(int argc, char **argv);
int rw_cmd_up(int argc, char **argv);
int rw_cmd_check(int argc, char **argv);
int rw_cmd_deploy(int argc, char **argv);
int rw_cmd_pull(int argc, char **argv);
int rw_cmd_bots(int argc, char **argv);
int rw_cmd_terrain(int argc, char **argv);
int rw_cmd_graph(int argc, char **argv);
int rw_cmd_top(int argc, char **argv);
int rw_cmd_rooms(int argc, char **argv);
int rw_cmd_room(int argc, char **argv);
int rw_cmd_jobs(int argc, char **argv);
int rw_cmd_pools(int argc, char **argv);
int rw_cmd_recordings(int argc, char **argv);
int rw_cmd_replay(int argc, char **argv);
int rw_cmd_backup(int argc, char **argv);
int rw_cmd_restore(int argc, char **argv);
int rw_cmd_clock(int argc, char **argv);
int rw_cmd_admin_token(int argc, char **argv);
int rw_cmd_webhook_secret(int argc, char **argv);
