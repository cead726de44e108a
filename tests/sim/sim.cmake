# roomwire-sim. Its own definitions of libuv's and ZeroMQ's functions, and of four files of
# common/runtime, take the place of the libraries'.
file(GLOB engine_sources CONFIGURE_DEPENDS sim/engine/*.c)
file(GLOB_RECURSE game_sources CONFIGURE_DEPENDS sim/game/*.c)
add_executable(roomwire-sim ${engine_sources} ${game_sources})
target_include_directories(roomwire-sim PRIVATE sim)
target_compile_definitions(roomwire-sim PRIVATE RW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(roomwire-sim rw-room rw-timer rw-spawn-pool rw-terrain-gen rw-event-router
  rw-gateway rw-replica)

# For engine/store.c.
foreach(function recv redisAppendCommand redisAppendCommandArgv redisBufferRead redisBufferWrite
                 redisConnectUnixNonBlock redisFree redisGetReplyFromReader rw_redis_run)
  target_link_options(roomwire-sim PRIVATE LINKER:--wrap=${function})
endforeach()
include(sim/game/game.cmake)
