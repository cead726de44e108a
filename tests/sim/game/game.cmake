# The players are the C client's own core. Two of its functions have namesakes in the gateway.
set(renamed rw_session_create=sim_session_create rw_session_refuse=sim_session_refuse)
file(GLOB session_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/clients/c/session/*.c)
add_library(sim-client STATIC ${session_sources})
target_compile_definitions(sim-client PRIVATE ${renamed})
target_include_directories(sim-client PUBLIC ${PROJECT_SOURCE_DIR}/clients/c
  ${PROJECT_SOURCE_DIR}/clients/c/include)
target_link_libraries(sim-client PUBLIC rw-replica rw-terrain)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/connection.c
  PROPERTIES COMPILE_DEFINITIONS "${renamed}")
target_link_libraries(roomwire-sim sim-client)
